import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { sandboxForTest } from '../support/fixture.ts';
import { launchViewer, openConsole } from './rig.ts';

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 360, height: 740 };

/** Returns a function that gives a test a handspan and its console, which must not throw or break its CSP. */
export function usePages() {
  let viewer;
  beforeAll(async () => {
    viewer = await launchViewer();
  });
  afterAll(() => viewer.close());

  return async (config = {}, options = {}) => {
    const sandbox = sandboxForTest({ config: { name: 'studio', ...config } });
    const page = await openConsole(viewer, sandbox, { viewport: DESKTOP, ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security/i.test(message.text()) && faults.push(message.text()));
    onTestFinished(async () => {
      await page.context().close();
      expect(faults).toEqual([]);
    });
    const button = (name, within = page) => within.getByRole('button', { name, exact: true });
    await button('Stop').waitFor();
    return {
      sandbox,
      page,
      button,
      cards: page.getByRole('article'),
      visit: (path) => page.evaluate((hash) => location.assign(hash), `#/${path}`),
    };
  };
}

/** Waits until the locator's matches are exactly these, each holding its text or pattern. */
export const expectTexts = (locator, wanted) =>
  expect
    .poll(() => locator.allTextContents())
    .toEqual(
      wanted.map((each) =>
        each instanceof RegExp ? expect.stringMatching(each) : expect.stringContaining(each),
      ),
    );

export async function axeViolations(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
