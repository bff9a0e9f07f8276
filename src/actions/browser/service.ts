import type { Context } from '../../core/context.ts';
import { defineService } from '../../core/service.ts';
import type * as Driver from '../../drivers/browser/index.ts';
import type { Operation } from '../../drivers/browser/operation.ts';

export const browserService = defineService(async ({ folders }) => {
  const driver = await import('../../drivers/browser/index.ts');
  return Object.assign(new driver.Browsers(folders), { driver });
});

export async function visitBrowser(context: Context) {
  const browsers = await context.use(browserService);
  return { driver: browsers.driver, visit: new browsers.driver.Visit(browsers, context) };
}

type Step<T> = (op: Operation, driver: typeof Driver) => Promise<T>;

/** Runs a step that only looks at the caller's tab. */
export async function readTab<T>(context: Context, input: { tab?: string }, step: Step<T>): Promise<T> {
  const { driver, visit } = await visitBrowser(context);
  return visit.read(await visit.tab(input.tab), (op) => step(op, driver));
}

/** Runs a step that the page reacts to, and reports the reaction. */
export async function actOnTab(
  context: Context,
  input: { tab?: string; snapshot: boolean },
  step: Step<void>,
) {
  const { driver, visit } = await visitBrowser(context);
  const react = async (op: Operation) => {
    await driver.beginWatching(op);
    await step(op, driver);
  };
  return visit.act(await visit.tab(input.tab), react, { snapshot: input.snapshot });
}
