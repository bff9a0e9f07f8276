import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectTexts, usePages } from './page-rig.ts';

const open = usePages();
const ASK = { policy: { ask: ['changes'] } };

const write = (agent, path) => agent.attempt('files', 'write', { path, content: 'x' });

test('a card denies, allows once, allows the action, or allows its group for an hour', async () => {
  const { sandbox, page, button, cards, visit } = await open(ASK);
  const agent = await sandbox.stdio();
  await visit('settings/policy');
  const answer = async (name, call) => (await Promise.all([call, button(name).click()]))[0];

  const denied = write(agent, 'denied');
  await expect.poll(() => page.title()).toBe('(1) Waiting for you · studio · handspan');
  expect((await answer('Deny', denied)).json.code).toBe('denied_by_person');
  await answer('Allow once', write(agent, 'once'));
  await answer('Always allow', write(agent, 'always'));
  await write(agent, 'unasked');
  await answer('Allow all of files for an hour', agent.call('files', 'delete', { path: 'always' }));
  await agent.call('files', 'move', { src: 'once', dst: 'moved' });
  expect(readdirSync(sandbox.work)).toEqual(['moved', 'unasked']);

  const rules = page.getByRole('listitem').filter({ hasText: 'For owner on studio' });
  await expectTexts(rules, [/files:write.*for good/, /files.*until/]);
  for (const rule of ['files:write', 'files']) await button(`Forget ${rule}`).click();
  await expectTexts(rules, []);
  void write(agent, 'asked again').catch(() => {});
  await expectTexts(cards, ['asked again']);
});

test('a card shows all that will run, as text, with nothing unseen', async () => {
  const { sandbox, page, button, cards } = await open(ASK);
  const agent = await sandbox.stdio({ env: { INHERITED: 'from the client' } });
  const long = `${'word '.repeat(20_000)}the end`;
  const args = [
    '<img src=x>',
    'a\u202Eb\u200B\u200Bc\u001B[2Kd\u00A0e\u{E0041}',
    `up${'\n'.repeat(500)}down`,
    '',
    long,
  ];
  const call = agent.attempt('exec', 'run', { command: 'echo', args, env: { 'LD\u200D': '1' } });

  await expectTexts(cards, [/Your agent wants to run exec:run.*on studio/]);
  expect(await cards.locator('ol > li').allTextContents()).toEqual([
    '<img src=x>',
    'aU+202EbU+200B×2cU+001B[2KdU+00A0eU+E0041',
    'up↵×500\ndown',
    '""',
    long,
  ]);
  await cards.getByText(/^Environment/).click();
  expect(await cards.innerText()).toMatch(
    new RegExp(`LDU\\+200D.*${sandbox.work}.*INHERITED\\s+from the client`, 's'),
  );
  const [text, allow] = await Promise.all([
    cards.locator('ol').boundingBox(),
    button('Allow once').boundingBox(),
  ]);
  expect(allow.y).toBeGreaterThan(text.y + text.height);
  expect(text.x + text.width).toBeLessThan(page.viewportSize().width);
  await button('Deny').click();
  await call;
});

test('an argument too large to draw at once is shown in parts, which together are all of it', async () => {
  const { sandbox, button, cards } = await open(ASK);
  const content = `${'0123456789'.repeat(30_000)}the end`;
  const call = (await sandbox.stdio()).attempt('files', 'write', { path: 'large', content });
  let shown = '';
  for (const part of [1, 2, 3]) {
    await cards.getByText(`This is part ${part} of 3.`).waitFor();
    shown += await cards.locator('dt:has(:text-is("content")) + dd > code').textContent();
    await cards.getByRole('button', { name: 'Show part' }).click();
  }
  expect(shown === content).toBe(true);
  await Promise.all([call, button('Deny').click()]);
});

test('a card that has just appeared, or moved under the pointer, ignores the click', async () => {
  const { sandbox, page, button, cards } = await open(ASK);
  const agent = await sandbox.stdio();
  const first = write(agent, 'first');
  await cards.waitFor();
  // From here on, every "Allow once" is pressed the moment that a card comes or goes.
  await page.evaluate(() => {
    const list = document.querySelector('.cards');
    new MutationObserver(() => list.lastElementChild?.querySelector('button').click()).observe(list, {
      childList: true,
    });
  });
  const second = write(agent, 'second');
  await button('Deny', cards.nth(1)).click({ trial: true });
  await button('Allow once', cards.first()).dblclick();
  await first;
  await expectTexts(cards, ['second']);
  await button('Deny').click();
  expect((await second).json.code).toBe('denied_by_person');
  expect(readdirSync(sandbox.work)).toEqual(['first']);
});

test('questions and handoffs are answered by keyboard alone', async () => {
  const { sandbox, page, button, cards, visit } = await open();
  const agent = await sandbox.stdio();
  async function tabTo(control) {
    await control.and(page.locator(':not([aria-disabled=true])')).waitFor();
    while (!(await control.evaluate((element) => element === document.activeElement)))
      await page.keyboard.press('Tab');
  }

  const asked = agent.call('human', 'ask', { message: 'Which <b>month</b>?' });
  await expectTexts(cards, ['Which <b>month</b>?']);
  await tabTo(button('Answer'));
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.type('March\n');
  expect((await asked).json).toEqual({ status: 'answered', answer: 'March' });

  await visit('activity');
  const handedOff = agent.call('human', 'handoff', { message: 'Sign in' });
  await tabTo(button('Show the screen'));
  await page.keyboard.press('Enter');
  await button('Take over').waitFor();
  await tabTo(button('Done'));
  await page.keyboard.press('Space');
  expect((await handedOff).json.status).toBe('handed back');
});

test('a notification, once turned on, names the action and none of its arguments', async () => {
  const { sandbox, page, button, visit } = await open(ASK);
  await page.evaluate(() => {
    window.shown = [];
    document.hasFocus = () => false;
    window.Notification = class {
      static requestPermission = async () => 'granted';
      constructor(_, { body }) {
        window.shown.push(body);
      }
      close = () => window.shown.push('closed');
    };
  });
  await visit('settings/devices');
  await page.getByLabel('Notify me').click();
  await expect.poll(() => page.evaluate('shown.length')).toBe(1);
  await Promise.all([write(await sandbox.stdio(), 'secret'), button('Deny').click()]);
  await expect
    .poll(() => page.evaluate('shown.slice(1)'))
    .toEqual(['Your agent wants to run files:write', 'closed']);
});
