import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectConsole } from '../console/rig.ts';
import { auditOf, sandboxForTest } from '../support/fixture.ts';
import { startModel } from './mock-model.ts';

const KEY = 'sk-test-5f1c0a9e77d24b';
const KEY_VARIABLE = ['$', '{MODEL_KEY}'].join('');

async function setUp({ assistant = {}, config = {}, env = { MODEL_KEY: KEY } } = {}) {
  const model = await startModel();
  onTestFinished(model.close);
  const configure = (more = {}) =>
    sandbox.writeConfig({
      ...config,
      assistant: { ...model.settings, api_key: KEY_VARIABLE, ...assistant, ...more },
    });
  const sandbox = sandboxForTest({ env });
  configure();
  const page = await connectConsole(sandbox);
  const lines = () => page.latest.chat.messages.map(({ from, text }) => `${from}: ${text}`);
  return {
    model,
    sandbox,
    page,
    configure,
    lines,
    send: (text) => page.ask('sendChat', { text, to: 'assistant' }),
    /** The chat's last line, once the assistant has ended its run. */
    async ended() {
      await expect.poll(() => page.latest.chat.assistant.running).toBe(false);
      return lines().at(-1);
    },
  };
}

const toolResults = ({ body }) =>
  body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

const write = (path) => ({ action: 'write', path, content: 'private words' });

test('streams its work, acts under its own token, and hears the person between steps', async () => {
  const { model, sandbox, page, send, lines, ended } = await setUp();
  await send('Make a note');
  const first = await model.next();
  expect(first.headers.authorization).toBe(`Bearer ${KEY}`);
  first.say('I will ');
  await expect.poll(lines).toEqual(['person: Make a note', 'assistant: I will']);
  await send('And be quick');
  first
    .say('write it.')
    .call('files', write('note.txt'))
    .call('files', { action: 'read_text', path: 'note.txt' })
    .end();

  const second = await model.next();
  expect(toolResults(second)[1]).toContain('private words');
  expect(second.body.messages.at(-1)).toEqual({ role: 'user', content: 'And be quick' });
  second.say('Written.').end();
  expect(await ended()).toBe('assistant: Written.');

  expect(readFileSync(join(sandbox.work, 'note.txt'), 'utf8')).toBe('private words');
  const steps = page.latest.chat.messages.filter(({ from }) => from === 'step');
  expect(steps).toMatchObject([
    { text: 'files:write', detail: { path: 'note.txt' }, outcome: 'ok' },
    { text: 'files:read_text', outcome: 'ok' },
  ]);
  expect(JSON.stringify(steps)).not.toContain('private words');
  expect(await auditOf(sandbox)).toMatchObject([
    { name: 'assistant', via: 'assistant' },
    { name: 'assistant' },
  ]);
  expect(await page.ask('tokens')).toMatchObject([{ name: 'assistant' }]);
  // It is not the person's first token, which the first gateway still prints.
  await expect.poll((await sandbox.serve()).output).toMatch(/hs_/);
});

test('a revoked token ends the run and stays revoked, until one is made with the scope wanted', async () => {
  const { model, sandbox, page, send, ended } = await setUp();
  await send('Go');
  const cut = once((await model.next()).response, 'close');
  await sandbox.cli(['token', 'revoke', 'assistant']);
  await cut;
  expect(await ended()).toMatch(/^notice: .*revoked/);
  await expect(send('Go on')).rejects.toThrow(/revoked/);
  expect(await page.ask('tokens')).toEqual([]);

  await sandbox.token('assistant', '--allow', 'files:list');
  await send('Go on');
  const narrow = await model.next();
  expect(narrow.body.tools.map((tool) => tool.function.name)).not.toContain('remote_exec');
  narrow
    .call('files', write('a'))
    .call('exec', { action: 'run', command: 'touch', args: ['b'] })
    .call('files', '{"act')
    .end();
  const results = toolResults(await model.next());
  expect(results).toHaveLength(3);
  expect(results.join()).toMatch(/permission_denied/);
  expect(readdirSync(sandbox.work)).toEqual([]);
});

test('Interrupt withdraws its card and skips the calls after it, and the conversation can go on', async () => {
  const { model, sandbox, page, send, ended } = await setUp({ config: { policy: { ask: ['changes'] } } });
  await send('Write two');
  (await model.next()).call('files', write('a')).call('files', write('b')).end();
  await expect
    .poll(() => page.latest.state.waiting)
    .toMatchObject([{ name: 'assistant', action: 'files:write' }]);
  await page.ask('stopAssistant');
  await send('Only the second');

  const next = await model.next();
  expect(toolResults(next)).toEqual([
    expect.stringContaining('cancelled'),
    expect.stringContaining('Not run'),
  ]);
  next.call('files', write('b')).end();
  await expect.poll(() => page.latest.state.waiting).toMatchObject([{ args: { path: 'b' } }]);
  await page.ask('answer', { id: page.latest.state.waiting[0].id, yes: true });
  (await model.next()).say('Done.').end();
  expect(await ended()).toBe('assistant: Done.');
  expect(readdirSync(sandbox.work)).toEqual(['b']);
});

test('Stop and /clear end a reply in mid-stream, and /clear forgets it', async () => {
  const { model, page, send, lines, ended } = await setUp();
  for (const [method, params] of [
    ['setPaused', { paused: true }],
    ['clearChat', {}],
  ]) {
    await send(`Before ${method}`);
    const cut = once((await model.next()).say(`Thinking of ${method}`).response, 'close');
    await expect.poll(lines).toContain(`assistant: Thinking of ${method}`);
    await page.ask(method, params);
    await cut;
    await ended();
    if (method === 'clearChat') break;
    await expect(send('Now')).rejects.toThrow(/halted/);
    await page.ask('setPaused', { paused: false });
  }
  expect(page.latest.chat).toMatchObject({ messages: [], assistant: { unpriced_tokens: 0 } });
  await send('Afresh');
  expect((await model.next()).body.messages.slice(1)).toEqual([{ role: 'user', content: 'Afresh' }]);
});

describe('caps', () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100 };
  test.each([
    ['steps', { max_steps: 2 }, usage, /cap of 2 steps/],
    [
      'the cost that the endpoint reports',
      { max_usd: 0.5 },
      { ...usage, cost: 0.3 },
      /spending cap of \$0.5/,
    ],
    ['configured prices', { max_usd: 0.5, input_price: 200, output_price: 1000 }, usage, /spending cap/],
    ['tokens, where no price is known', { max_tokens: 2000 }, usage, /cap of 2,000 tokens/],
  ])('by %s', async (name, assistant, usage, notice) => {
    const { model, page, send, ended } = await setUp({ assistant });
    await send('Loop');
    for (const _ of [1, 2]) (await model.next()).call('files', { action: 'list', path: '.' }).end({ usage });
    expect(await ended()).toMatch(notice);
    if (name !== 'steps') {
      await send('More');
      expect(await ended()).toMatch(notice);
      await page.ask('clearChat');
    }
    expect(model.requests).toHaveLength(2);
    await send('Again');
    (await model.next()).say('Yes.').end();
    expect(await ended()).toBe('assistant: Yes.');
  });

  test('by an estimate, where the endpoint reports nothing', async () => {
    const { model, send, ended } = await setUp({ assistant: { max_tokens: 500 } });
    await send('Loop');
    (await model.next()).call('files', { action: 'list', path: '.' }).end({ usage: null });
    expect(await ended()).toMatch(/cap of 500 tokens/);
  });
});

test('the latest two pictures go to the model, and none to the chat', async () => {
  const { model, sandbox, page, configure, send, ended } = await setUp();
  const create = { width: 64, height: 64, channels: 3, background: 'red' };
  writeFileSync(join(sandbox.work, 'red.png'), await sharp({ create }).png().toBuffer());
  const pictures = ({ body }) => JSON.stringify(body).match(/data:image\/\w+;base64,[^"]+/g) ?? [];
  await send('Look');
  for (const expected of [0, 1, 2, 2]) {
    const request = await model.next();
    expect(pictures(request)).toHaveLength(expected);
    if (model.requests.length === 4) configure({ images: false });
    request.call('files', { action: 'read', path: 'red.png' }).end();
  }
  const blind = await model.next();
  expect(pictures(blind)).toEqual([]);
  blind.say('Red.').end();
  await ended();
  expect(JSON.stringify(page.latest.chat)).not.toContain(pictures(model.requests[1])[0].slice(-40));
});

test('the key reaches no child process, page or log', async () => {
  const { model, sandbox, page, send, ended } = await setUp({
    env: { MODEL_KEY: KEY, COPY: `Bearer ${KEY}`, OTHER: 'kept' },
  });
  const owners = (await (await sandbox.stdio()).call('exec', 'run', { command: 'env' })).json.stdout;
  expect(owners).toContain('OTHER=kept');
  expect(owners).not.toMatch(/MODEL_KEY|sk-test/);

  await send('Show the environment');
  (await model.next()).call('exec', { action: 'run', command: 'env' }).end();
  const request = await model.next();
  expect(toolResults(request)[0]).toContain('PATH=');
  expect(toolResults(request)[0]).not.toMatch(/MODEL_KEY|sk-test/);
  request.refuse(401, `Incorrect API key provided: ${KEY}`);
  expect(await ended()).toMatch(/HTTP 401.*provided: \[key\]\. Check assistant.api_key/);

  expect(JSON.stringify([page.latest, await page.ask('doctor')])).not.toContain(KEY);
  const files = readdirSync(sandbox.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual(
    [],
  );
});

test("without the key's variable the tools still work, and the chat says what is missing", async () => {
  const { model, sandbox, send, ended } = await setUp({ env: {} });
  await (await sandbox.stdio()).call('files', 'write', { path: 'a', content: 'a' });
  expect(existsSync(join(sandbox.work, 'a'))).toBe(true);
  await send('Hello');
  const request = await model.next();
  expect(request.headers.authorization).toBeUndefined();
  request.refuse(401, 'No key');
  expect(await ended()).toMatch(/No key was sent/);
});

test('a reply that is broken off, cut short or empty is never passed off as finished', async () => {
  const { model, sandbox, send, ended } = await setUp();
  for (const [spoil, notice] of [
    [(request) => request.call('files', write('a')).response.end(), /without a finish reason/],
    [(request) => request.response.end('data: {"error":{"message":"Overloaded"}}\n\n'), /Overloaded/],
    [(request) => request.say('It is').end({ reason: 'length' }), /cut its reply short/],
    [(request) => request.end(), /empty/],
  ]) {
    await send('Try');
    spoil(await model.next());
    expect(await ended()).toMatch(notice);
  }
  expect(readdirSync(sandbox.work)).toEqual([]);
});
