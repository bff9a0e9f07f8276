import { chromium } from 'playwright-core';
import which from 'which';

/** Chromium filling the screen with a page that records the input it gets. Playwright only reads from it. */
export async function openProbePage(env, { args = [] } = {}) {
  const context = await chromium.launchPersistentContext('', {
    executablePath: which.sync('chromium'),
    headless: false,
    viewport: null,
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8', ...env },
    args: ['--kiosk', '--disable-gpu', ...args],
  });
  const [page] = context.pages();
  await page.goto(new URL('page.html', import.meta.url).href);
  // Or the hidden address bar keeps the keyboard.
  await page.bringToFront();
  return {
    page,
    text: () => page.inputValue('textarea'),
    events: (...types) =>
      page.evaluate((wanted) => events.filter(({ type }) => wanted.includes(type)), types),
    reset: () =>
      page.evaluate(() => {
        const field = document.querySelector('textarea');
        field.value = '';
        field.focus();
        events.length = 0;
      }),
    close: () => context.close(),
  };
}
