import type { Finding } from '../../core/action.ts';
import type { Environment } from '../../core/caller.ts';
import { ActionError } from '../../core/errors.ts';
import type { Config } from '../../core/settings/index.ts';
import { chooseSession } from './desktops.ts';
import { startSession } from './private/session.ts';
import { openX11 } from './x11/index.ts';

function findingOf(error: unknown, status: Finding['status']): Finding {
  if (error instanceof ActionError) return { status, message: error.message, fix: error.next };
  throw error;
}

async function examine(session: Environment, name: string): Promise<Finding[]> {
  const driver = await openX11(session);
  try {
    const sizes = (await driver.screen.displays()).map(({ width, height }) => `${width}x${height}`);
    const accessibility = await driver.elements.check().then(
      (): Finding => ({ status: 'ok', message: 'Its accessibility bus answers.' }),
      (error) => findingOf(error, 'warning'),
    );
    return [{ status: 'ok', message: `${name}: ${sizes.join(', ')}.` }, accessibility];
  } finally {
    await driver.close();
  }
}

/** Opens the desktop that an agent would get. A private one is started for the purpose. */
export async function diagnoseDesktop(config: Config, env: Environment): Promise<Finding[]> {
  try {
    const choice = await chooseSession(env, config);
    if (choice !== 'private') return await examine(choice, `Agents use the X11 display ${choice.DISPLAY}`);
    const session = await startSession({
      width: config.desktop.private_width,
      height: config.desktop.private_height,
      env,
    });
    return await examine(session.variables, 'Agents get a private desktop').finally(session.stop);
  } catch (error) {
    return [findingOf(error, 'problem')];
  }
}
