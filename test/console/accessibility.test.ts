import { expect, onTestFinished, test } from 'vitest';
import { browserConfig } from '../browser/rig.ts';
import { startSite } from '../browser/site.ts';
import { axeViolations, DESKTOP, expectTexts, PHONE, usePages } from './page-rig.ts';

const open = usePages();

/** Each page, with words that show once it has loaded. */
const PAGES = {
  live: 'Following the agent',
  activity: 'page error',
  'activity/processes': 'exit 0',
  'activity/recording': ' of ',
  'settings/status': 'Running as process',
  'settings/policy': 'Commands',
  'settings/tokens': 'reader',
  'settings/profiles': 'open',
  'settings/devices': 'this one',
};

const LOOKS = [
  [DESKTOP, 'light'],
  [PHONE, 'dark'],
];

test('every page passes axe, and keeps Stop and the cards in sight, on a desktop and on a phone', async () => {
  const site = await startSite();
  onTestFinished(site.close);
  const { sandbox, page, button, cards, visit } = await open(
    browserConfig({ policy: { ask: ['files:write'] } }),
  );
  const main = page.getByRole('main');
  await main.getByText('Connect an agent').waitFor();
  expect(await axeViolations(page)).toEqual([]);

  await visit('activity/recording');
  await page.getByLabel('Record', { exact: true }).click();
  await expect.poll(() => page.getByLabel('Record', { exact: true }).isChecked()).toBe(true);
  const agent = await sandbox.stdio();
  const url = site.add('<title>Shop</title><button onclick="console.error(1)">Buy</button>');
  for (const [action, args] of [
    ['navigate', { url }],
    ['click', { selector: 'button' }],
  ]) {
    await agent.call('browser', action, args);
    await main.getByRole('img', { name: `The screen after browser:${action}` }).waitFor();
  }
  await button('Previous').click();
  await expectTexts(page.locator('.entry'), ['browser:navigate']);
  await expect.poll(() => main.getByRole('img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);

  await Promise.all([sandbox.token('reader'), agent.call('exec', 'run', { command: 'echo' })]);
  await agent.fail('files', 'read', { path: 'missing' });
  await page.getByLabel('Message').pressSequentially('Hello\n');
  for (const call of [
    agent.attempt('files', 'write', { path: 'a\u202E', content: 'b\n' }),
    agent.attempt('human', 'ask', { message: 'Which?' }),
    agent.attempt('human', 'handoff', { message: 'Sign in' }),
  ]) {
    call.catch(() => {});
  }
  await expect.poll(() => cards.count()).toBe(3);

  for (const [viewport, colorScheme] of LOOKS) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    await page.locator('.card [aria-disabled=true]').first().waitFor({ state: 'detached' });
    for (const [path, words] of Object.entries(PAGES)) {
      await visit(path);
      await main.getByText(words).first().waitFor();
      await main.locator('summary').evaluateAll(([first]) => first?.click());
      expect(await axeViolations(page), path).toEqual([]);
      expect(await main.evaluate((box) => box.scrollWidth - box.clientWidth), path).toBe(0);
      for (const needed of [button('Stop'), cards.first().getByRole('heading')]) {
        const isOnTop = (element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        };
        expect(await needed.evaluate(isOnTop), path).toBe(true);
      }
      expect(await page.getByRole('button', { name: /stop/i }).count(), path).toBe(1);
    }
  }

  await button('Chat').click();
  await button('Stop').click();
  await button('Resume').waitFor();
  expect(await axeViolations(page)).toEqual([]);
  await sandbox.cli(['console', '--revoke', 'all']);
  await page.getByText('You are signed out').waitFor();
  expect(await axeViolations(page)).toEqual([]);
}, 120_000);
