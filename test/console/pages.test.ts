import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../assistant/mock-model.ts';
import { openCall } from '../support/fixture.ts';
import { expectTexts, usePages } from './page-rig.ts';

const open = usePages();

test('an empty console shows a command that connects an agent, whom the chat then reaches', async () => {
  const { sandbox, page, button } = await open();
  expect(page.url()).not.toContain('code=');
  await page.getByLabel('Client').selectOption('Another MCP client');
  const { command, args } = JSON.parse(await page.locator('pre').innerText()).mcpServers.handspan;
  expect([command, ...args]).toEqual([
    'env',
    `HANDSPAN_HOME=${sandbox.home}`,
    process.execPath,
    expect.stringMatching(/dist.main\.js$/),
  ]);

  const agent = await sandbox.stdio();
  await page.getByText('Connect an agent').waitFor({ state: 'detached' });
  await page.getByLabel('Message').fill('Use the <b>blue</b> one');
  await button('Send').click();
  await expectTexts(page.getByRole('log'), [/<b>blue<\/b> one.*next result/]);
  expect((await agent.call('exec', 'list')).text).toContain('Use the <b>blue</b> one');
  await expectTexts(page.getByRole('log'), ['Delivered to owner']);
});

test('Stop halts agents, even when double-clicked, until Resume', async () => {
  const { sandbox, page, button } = await open();
  const agent = await sandbox.stdio();
  const { outcome } = await openCall(sandbox, agent);
  await button('Stop').click();
  expect((await outcome).json.code).toBe('paused');
  await button('Resume').dispatchEvent('click', { detail: 2 });
  await expect.poll(() => page.title()).toContain('Stopped');
  expect((await agent.fail('exec', 'list')).code).toBe('paused');
  await button('Resume').click();
  await button('Stop').waitFor();
  await agent.call('exec', 'list');
});

test('it says when it is offline, comes back by itself, and says when it is signed out', async () => {
  const { sandbox, page, button, visit } = await open();
  void (await sandbox.stdio()).attempt('human', 'ask', { message: 'Still there?' }).catch(() => {});
  await visit('activity');
  await expectTexts(page.locator('.entry .badge'), ['pending']);
  process.kill(await sandbox.hostPid(), 'SIGKILL');
  await page.getByText('Offline.').waitFor();
  await button('Stop').click();
  await page.getByText('nothing was sent').waitFor();

  await sandbox.serve(['--port', new URL(page.url()).port]);
  await page.getByText('Offline.').waitFor({ state: 'detached' });
  await expectTexts(page.locator('.entry .badge'), ['unknown']);
  await visit('settings/devices');
  await button('Sign out this browser').click();
  await button('Confirm this browser').click();
  await page.getByText('You are signed out').waitFor();
  expect(await page.getByText('studio').count()).toBe(0);
});

test('activity is live, filters, reaches back through the history and follows output', async () => {
  const { sandbox, page, button, visit } = await open();
  const agent = await sandbox.stdio();
  const rows = page.locator('.entry');
  await agent.fail('files', 'read', { path: '<i>oldest' });
  await visit('activity');
  for (let count = 0; count < 110; count++) await agent.call('exec', 'list');
  await button('Show older').click();
  await expectTexts(rows.nth(110), [/files:read.*<i>oldest.*not_found.*owner on studio/]);
  expect(await button('Show older').count()).toBe(0);

  await page.getByRole('searchbox').fill('OLDEST');
  await expectTexts(rows, ['oldest']);
  await page.getByRole('searchbox').fill('');
  await page.getByLabel('Failures').check();
  const { process_id } = (await agent.call('exec', 'run', { command: 'cat', wait_ms: 500 })).json;
  await agent.fail('exec', 'kill', { process_id: 'none' });
  await expectTexts(rows, ['exec:kill', 'oldest']);
  await page.getByLabel('Tool').selectOption('files');
  await expectTexts(rows, ['oldest']);

  await page.getByRole('link', { name: 'Processes' }).click();
  await page.getByText('cat', { exact: true }).click();
  await page.getByText('No output.').waitFor();
  await agent.call('exec', 'send_input', { process_id, input_text: '<b>echoed</b>' });
  await expectTexts(page.getByRole('figure'), ['<b>echoed</b>']);
});

test('settings make and revoke a token, and change the policy', async () => {
  const { sandbox, page, button, visit } = await open();
  await visit('settings/tokens');
  await page.getByLabel('Name').fill('reader');
  await page.getByLabel('May use').fill('flies');
  await button('Create token').click();
  await page.getByRole('status').getByText(/flies/).waitFor();
  await page.getByLabel('May use').fill('files:list, exec:list');
  await button('Create token').click();
  const agent = await (await sandbox.serve()).http(await page.locator('pre').innerText());
  await agent.call('files', 'list', { path: '.' });
  expect((await agent.fail('files', 'read', { path: 'a' })).code).toBe('permission_denied');

  await visit('settings/policy');
  const refuse = button('Refuse', page.getByRole('group', { name: 'All of files' }));
  await refuse.click();
  await expect.poll(() => refuse.getAttribute('aria-pressed')).toBe('true');
  expect((await agent.fail('files', 'list', { path: '.' })).code).toBe('permission_denied');

  await visit('settings/tokens');
  await button('Revoke reader').dblclick();
  await agent.call('exec', 'list');
  await button('Confirm reader').click();
  await page.getByText('reader', { exact: true }).first().waitFor({ state: 'detached' });
  await expect(agent.call('exec', 'list')).rejects.toThrow();
});

test('the assistant streams into the sidebar as text, and can be interrupted and cleared', async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const { page, button } = await open({ assistant: model.settings });
  const log = page.getByRole('log');
  const send = (text) => page.getByLabel('Message').pressSequentially(`${text}\n`);
  await send('List it');
  (await model.next()).call('files', { action: 'list', path: '.' }).end({ usage: { cost: 0.25 } });
  (await model.next()).say('![a](http://127.0.0.1/a.png) <img src=a>');
  await expectTexts(log, [/List it.*files:list.*ok.*<img src=a>.*Working/]);
  expect(await log.locator('img').count()).toBe(0);
  await page.getByText('$0.25 of $2.00').waitFor();
  await button('Interrupt').click();
  await expectTexts(log, [/Interrupted\.$/]);
  await send('/clear');
  await expectTexts(log, [/^Give the assistant a task/]);
  expect(model.requests).toHaveLength(2);
});
