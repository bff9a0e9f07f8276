import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { isAlive } from '../support/processes.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox({ env: { FROM_CLIENT: 'inherited' }, config: { exec: { max_output_mb: 1 } } });
const agent = await sandbox.stdio();
afterAll(() => sandbox.dispose());

const exec = async (action, args) => (await agent.call('exec', action, args)).json;
const shell = (command, more = {}) => exec('run', { command, shell: true, wait_ms: 30_000, ...more });
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');

async function pageThrough(process_id, stream, parameter, more = {}) {
  let [text, offset] = ['', 0];
  for (;;) {
    const page = await exec('get_output', { process_id, [parameter]: offset, ...more });
    if (page[stream] === '') return text;
    text += page[stream];
    offset = page[`next_${parameter}`];
  }
}

describe('run', () => {
  test('returns the exit code and both streams in one call', async () => {
    expect(await shell('echo out; echo err >&2; exit 3')).toEqual({
      process_id: expect.stringMatching(/^[0-9a-f]{8}$/),
      pid: expect.any(Number),
      status: 'exited',
      running: false,
      exit_code: 3,
      stdout: 'out\n',
      stderr: 'err\n',
    });
  });

  test('passes arguments as a list, unless a shell is asked for', async () => {
    const args = ['$FROM_CLIENT', 'a  b;', '*'];
    expect((await exec('run', { command: 'echo', args, wait_ms: 30_000 })).stdout).toBe(
      '$FROM_CLIENT a  b; *\n',
    );
    expect((await shell('echo', { args: ['$FROM_CLIENT', 'a  b'] })).stdout).toBe('inherited a b\n');
  });

  test("runs in the caller's folder and environment, under cwd and env", async () => {
    mkdirSync(join(sandbox.work, 'sub'));
    expect((await shell('pwd')).stdout).toBe(`${sandbox.work}\n`);
    expect((await shell('pwd', { cwd: 'sub' })).stdout).toBe(`${sandbox.work}/sub\n`);
    expect((await shell('pwd', { cwd: '~' })).stdout).toBe(`${sandbox.env.HOME}\n`);
    expect((await shell('echo $FROM_CLIENT $N', { env: { N: 5 } })).stdout).toBe('inherited 5\n');
  });

  test('gives real pipes, which can be opened by name', async () => {
    const result = await shell('echo a > /dev/stdout; echo b > /dev/stderr');
    expect(result).toMatchObject({ exit_code: 0, stdout: 'a\n', stderr: 'b\n' });
  });

  test('starts a program with no signal ignored or blocked', async () => {
    const { stdout } = await exec('run', {
      command: 'grep',
      args: ['^Sig[IB]', '/proc/self/status'],
      wait_ms: 30_000,
    });
    expect(stdout).toMatch(/^SigBlk:\s0+\nSigIgn:\s0+\n$/);
  });

  test('reports each of many exits that come at once', async () => {
    const codes = Array.from({ length: 60 }, (_, index) => index);
    const results = await Promise.all(codes.map((code) => shell(`echo ${code}; exit ${code}`)));
    expect(results).toMatchObject(codes.map((code) => ({ exit_code: code, stdout: `${code}\n` })));
  });

  test.each([false, true])('explains a start that fails (pty: %s)', async (pty) => {
    const fail = (args) => agent.fail('exec', 'run', { ...args, pty });
    writeFileSync(join(sandbox.work, 'plain'), 'echo hi');
    expect(await fail({ command: 'no-such-program' })).toMatchObject({
      code: 'command_not_found',
      changed: false,
    });
    expect((await fail({ command: 'echo hi' })).next).toContain('shell=true');
    expect((await fail({ command: 'true', cwd: 'nowhere' })).code).toBe('folder_not_found');
    expect((await fail({ command: './plain' })).error).toContain('permission denied');
    expect((await fail({ command: './sub' })).error).toContain('permission denied');
    expect((await fail({ command: 'echo', args: ['a\0b'] })).code).toBe('invalid_params');
    expect((await fail({ command: 'true', env: { 'A=B': 'c' } })).code).toBe('invalid_params');
  });

  test('says so when an argument is too long for the system', async () => {
    const error = await agent.fail('exec', 'run', { command: 'echo', args: ['x'.repeat(3_000_000)] });
    expect(error).toMatchObject({ code: 'start_failed', next: expect.stringContaining('in a file') });
  });

  test('reports the exit while a descendant still holds the pipes, and keeps collecting', async () => {
    const started = await shell('mkfifo gate; (cat gate) & echo first');
    expect(started).toMatchObject({ status: 'exited', exit_code: 0, stdout: 'first\n' });
    await shell('echo later > gate');
    await expect
      .poll(async () => (await exec('get_output', { process_id: started.process_id })).stdout)
      .toBe('first\nlater\n');
  });

  test('kills the tree at the timeout', async () => {
    const result = await shell('sleep 99 & echo $!; wait', { timeout: 1 });
    expect(result).toMatchObject({ exit_code: -9, timed_out: true });
    await expect.poll(() => isAlive(Number(result.stdout))).toBe(false);
  });

  test('kills a process whose call is cancelled before it has its id', async () => {
    const controller = new AbortController();
    const command = 'echo $$ > pid.new; mv pid.new pid; sleep 99';
    const call = agent.call(
      'exec',
      'run',
      { command, shell: true, wait_ms: 40_000 },
      { signal: controller.signal },
    );
    await expect.poll(() => existsSync(join(sandbox.work, 'pid'))).toBe(true);
    controller.abort();
    await expect(call).rejects.toThrow();
    await expect.poll(() => isAlive(Number(readFileSync(join(sandbox.work, 'pid'), 'utf8')))).toBe(false);
  });
});

describe('waiting and input', () => {
  test('shows a prompt that has no newline, and answers it', async () => {
    const { process_id, ...started } = await shell('printf "Name: "; read x; echo "hello $x"', {
      wait_for: 'Name: ',
    });
    expect(started).toMatchObject({ status: 'running', exit_code: null, matched: true, stdout: 'Name: ' });
    expect(await exec('send_input', { process_id, input_text: 'Zoë' })).toEqual({
      status: 'input sent',
      process_id,
    });
    expect(await exec('get_output', { process_id, wait: true })).toEqual({
      process_id,
      running: false,
      exit_code: 0,
      stdout: 'Name: hello Zoë\n',
      stderr: '',
    });
    const late = await agent.fail('exec', 'send_input', { process_id, input_text: 'x' });
    expect(late.error).toBe('Process has already exited');
  });

  test('sends a bare Enter, text without one, and the end of input', async () => {
    const { process_id } = await shell('cat', { wait_ms: 0 });
    await exec('send_input', { process_id, input_text: '' });
    await exec('send_input', { process_id, input_text: 'a', enter: false });
    await exec('send_input', { process_id, input_text: '', eof: true });
    expect(await exec('get_output', { process_id, wait: true })).toMatchObject({
      exit_code: 0,
      stdout: '\na',
    });
  });

  test('returns and matches only the answer to an input', async () => {
    const { process_id } = await shell('while printf "> "; read x; do sleep 0.1; echo "got $x"; done', {
      wait_for: '> ',
    });
    const answer = await exec('send_input', { process_id, input_text: 'one', wait_for: '> $' });
    expect(answer).toMatchObject({ matched: true, stdout: 'got one\n> ' });
  });

  test('does not claim to have sent input that was refused or is still queued', async () => {
    const deaf = await shell('exec <&-; echo closed; sleep 99', { wait_for: 'closed' });
    const refused = await agent.fail('exec', 'send_input', { process_id: deaf.process_id, input_text: 'x' });
    expect(refused.code).toBe('input_refused');
    const { process_id } = await shell('sleep 99', { wait_ms: 0 });
    const queued = await exec('send_input', { process_id, input_text: 'x'.repeat(1_000_000) });
    expect(queued.status).toBe('input queued');
  });

  test('a wait that expires is no error and kills nothing', async () => {
    const { process_id, pid } = await shell('sleep 99', { wait_ms: 0 });
    expect(await exec('get_output', { process_id, wait: true, timeout: 0.05 })).toMatchObject({
      running: true,
    });
    expect(await exec('get_output', { process_id, wait_for: 'never', timeout: 0.05 })).toMatchObject({
      matched: false,
    });
    expect(isAlive(pid)).toBe(true);
  });

  test.each([
    ['on stderr', 'echo ready >&2', 'ready'],
    ['a prompt as written', 'printf "Go on (y/n)? "', 'on (y/n)? '],
    ['a line that ends in CRLF', 'printf "a\\r\\nDone\\r\\n"', '(?i)^done$'],
    ['in the middle of much output', 'seq 100000', '^54321$'],
  ])('finds a pattern %s', async (_, command, wait_for) => {
    expect(await shell(`${command}; sleep 99`, { wait_for })).toMatchObject({ matched: true, running: true });
  });

  test('survives a pattern that backtracks, and refuses a broken one before starting', async () => {
    const result = await shell('head -c 200000 /dev/zero | tr "\\0" a; echo b', { wait_for: '(a+)+\\d' });
    expect(result).toMatchObject({ matched: false, exit_code: 0 });
    const error = await agent.fail('exec', 'run', { command: 'touch', args: ['never'], wait_for: '(' });
    expect(error.code).toBe('invalid_pattern');
    expect(existsSync(join(sandbox.work, 'never'))).toBe(false);
  });
});

describe('output', () => {
  test('keeps the head and tail of long output, and pages through all of it', async () => {
    const result = await agent.call('exec', 'run', {
      command: 'seq 50000; seq 20000 >&2',
      shell: true,
      wait_ms: 30_000,
    });
    expect(result.content[0].text.length).toBeLessThanOrEqual(30_000);
    expect(result.json.stdout).toMatch(/^1\n2\n.*bytes cut: get_output offset=\d+.*\n50000\n$/s);
    expect(result.content[1].text).toContain(`offset=${result.json.next_offset}`);
    const { process_id } = result.json;
    expect(await pageThrough(process_id, 'stdout', 'offset')).toBe(numbers(50_000));
    expect(await pageThrough(process_id, 'stderr', 'stderr_offset')).toBe(numbers(20_000));
    expect((await exec('get_output', { process_id, wait_for: '^49999$', timeout: 0 })).matched).toBe(true);
    expect((await exec('get_output', { process_id, offset: -6 })).stdout).toBe('50000\n');
  });

  test('returns a 100 KB line whole under a larger bound', async () => {
    const result = await shell('head -c 100000 /dev/zero | tr "\\0" x', { max_chars: 110_000 });
    expect(result.stdout).toBe('x'.repeat(100_000));
  });

  test('holds back half a character until the rest arrives, and replaces bad bytes', async () => {
    const { process_id, stdout } = await shell('printf "a\\346\\274"; read x; printf "\\242\\377"', {
      wait_for: 'a',
    });
    expect(stdout).toBe('a');
    await exec('send_input', { process_id, input_text: '' });
    expect((await exec('get_output', { process_id, wait: true })).stdout).toBe('a漢\ufffd');
  });

  test('drops the middle of a flood, and says so', async () => {
    const { process_id, stdout } = await shell('seq 1000000');
    expect(stdout).toMatch(/were not kept.*\n1000000\n$/s);
    const all = numbers(1_000_000);
    const [head, tail] = (await pageThrough(process_id, 'stdout', 'offset', { max_chars: 200_000 })).split(
      /\[….*…]\n/,
    );
    expect(head === all.slice(0, 500_000) && tail === all.slice(-500_000)).toBe(true);
  });
});

describe('kill and list', () => {
  test.each([
    ['a background child', 'sleep 99 & echo $!; wait'],
    ['a child in a session of its own', 'setsid sh -c "echo \\$\\$; exec sleep 99" & wait'],
    [
      'an orphan with no environment',
      '(env -i setsid sh -c "echo \\$\\$; exec sleep 99 >/dev/null 2>&1" &); sleep 99',
    ],
  ])('ends %s', async (_, command) => {
    const { process_id, stdout } = await shell(command, { wait_for: '\\d\\n' });
    expect(isAlive(Number(stdout))).toBe(true);
    expect(await exec('kill', { process_id })).toEqual({ status: 'killed', process_id, exit_code: -9 });
    expect(isAlive(Number(stdout))).toBe(false);
    expect(await exec('kill', { process_id })).toEqual({ status: 'already exited', exit_code: -9 });
  });

  test('ends what a finished command left behind, and nothing of another', async () => {
    const [one, other] = await Promise.all(
      [1, 2].map(() => shell('setsid sleep 99 >/dev/null 2>&1 & echo $!')),
    );
    expect(await exec('kill', { process_id: one.process_id })).toMatchObject({
      status: 'killed',
      exit_code: 0,
    });
    expect([one, other].map(({ stdout }) => isAlive(Number(stdout)))).toEqual([false, true]);
  });

  test('lists finished processes, and running ones first when not all fit', async () => {
    const running = await exec('run', { command: 'sleep', args: ['99'], wait_ms: 0 });
    const { process_id, pid } = await exec('run', { command: 'echo', args: ['hi'], wait_ms: 30_000 });
    const row = { process_id, command: 'echo', args: ['hi'], running: false, exit_code: 0, pid };
    expect((await exec('list')).at(-1)).toEqual(row);
    const cut = await agent.call('exec', 'list', { max_chars: 400 });
    expect(cut.json.map((job) => job.process_id)).toEqual([running.process_id]);
    expect(cut.content[1].text).toContain('left out');
  });

  test('names an unknown id', async () => {
    const error = await agent.fail('exec', 'get_output', { process_id: 'deadbeef' });
    expect(error.error).toBe('No process found with id: deadbeef');
  });
});
