import { desktopService } from '../../../actions/desktop/seat.ts';
import { ActionError } from '../../../core/errors.ts';
import { around, sameRect } from '../../../drivers/desktop/geometry.ts';
import { privateDesktop } from '../../../drivers/desktop/private/service.ts';
import { DesktopSource } from '../../../drivers/live/desktop/desktop-source.ts';
import type { ConsoleSession } from '../console.ts';

/** The desktop that agents last used, or else the one that they would get. It never starts a private one. */
async function findSeat({ host, origin, config }: ConsoleSession) {
  const desktops = await host.use(desktopService, origin.env);
  if (desktops.lastUsed) return desktops.lastUsed;
  const { choice, desktop } = await desktops.choose('console', origin.env, config());
  const session = choice === 'private' ? await host.running(privateDesktop)?.variables() : choice;
  if (session) return { desktop, session };
  throw new ActionError('no_display', {
    message: 'No desktop is running.',
    next: 'The private desktop shows here once an agent uses it.',
  });
}

/** `known` itself, unless the desktop is now another or has changed its size. */
export async function findDesktop(
  session: ConsoleSession,
  known: DesktopSource | undefined,
): Promise<DesktopSource> {
  const { desktop, session: variables } = await findSeat(session);
  const { driver } = await desktop.connect(variables);
  const screen = around(await driver.screen.displays());
  return known?.driver === driver && sameRect(known.screen, screen)
    ? known
    : new DesktopSource(desktop, driver, screen);
}
