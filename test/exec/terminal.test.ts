import { afterAll, expect, test } from 'vitest';
import { isAlive } from '../support/processes.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
const agent = await sandbox.stdio();
afterAll(() => sandbox.dispose());

const exec = async (action, args) => (await agent.call('exec', action, args)).json;
const terminal = (command, more = {}) =>
  exec('run', { command: 'bash', args: ['-c', command], pty: true, wait_ms: 30_000, ...more });

test('returns what a person would see, without escape codes', async () => {
  const result = await terminal(
    'test -t 0 && printf "\\e[31mred\\e[0m 漢😀\\n 10%%\\r100%%\\n"; stty size >&2; exit 4',
  );
  expect(result).toMatchObject({ exit_code: 4, stdout: 'red 漢😀\n100%\n40 120\n', stderr: '' });
});

test('keeps every line that scrolled off, to the last byte, and rejoins wrapped ones', async () => {
  const lines = `${Array.from({ length: 20_000 }, (_, index) => index + 1).join('\n')}\n${'x'.repeat(9000)}`;
  const runs = [1, 2, 3].map(() => terminal('seq 20000; printf "x%.0s" {1..9000}', { max_chars: 200_000 }));
  for (const { stdout } of await Promise.all(runs)) expect(stdout === lines).toBe(true);
});

test('drives a REPL, one call a line', async () => {
  const { process_id } = await exec('run', { command: process.execPath, pty: true, wait_for: '^> $' });
  const answer = await exec('send_input', {
    process_id,
    input_text: '"é".repeat(2) + 6 * 7',
    wait_for: '^> $',
  });
  expect(answer.stdout).toBe(`> "é".repeat(2) + 6 * 7\n'éé42'\n> `);
  const end = await exec('send_input', { process_id, input_text: '', eof: true, wait_ms: 30_000 });
  expect(end).toMatchObject({ running: false, exit_code: 0 });
});

test('does not take the echo of an input for its answer', async () => {
  const { process_id } = await terminal('echo go; read x; sleep 0.2; echo "$x, indeed"; sleep 99', {
    wait_for: 'go\\n',
  });
  const answer = await exec('send_input', { process_id, input_text: 'done', wait_for: 'done' });
  expect(answer.stdout).toContain('done, indeed');
});

test('answers a password prompt on /dev/tty without showing the password', async () => {
  const prompt = 'read -sp "Password: " x < /dev/tty; echo; echo "$x" | wc -c';
  const { process_id } = await terminal(prompt, { wait_for: 'Password: ' });
  await exec('send_input', { process_id, input_text: 'hunter2' });
  expect((await exec('get_output', { process_id, wait: true })).stdout).toBe('Password: \n8\n');
});

test('shows a full-screen program, sends it arrow keys, and returns to the lines before it', async () => {
  const program = `seq 50; stty -echo; printf '\\e[?1049h\\e[?1h\\e[H\\e[2Jtitle          \\e[3;5Hmenu'
    read -rn3 key; printf '\\e[3;5Hkey %s' "$(echo "$key" | cut -c2-)"; read -r; printf '\\e[?1049l'; echo bye`;
  const { process_id } = await terminal(program, { wait_for: 'menu' });
  const pressed = await exec('send_input', {
    process_id,
    input_text: '\x1b[A',
    enter: false,
    wait_for: 'key',
  });
  expect(pressed.stdout).toBe('title \n\n    key OA');
  await exec('send_input', { process_id, input_text: '' });
  const { stdout } = await exec('get_output', { process_id, wait: true });
  expect(stdout).toBe(`${Array.from({ length: 50 }, (_, index) => index + 1).join('\n')}\nbye\n`);
});

test('answers a program that asks where the cursor is', async () => {
  const { stdout } = await terminal(
    'stty -echo; printf "ab\\e[6n"; read -rd R reply; echo " $reply" | tr -d "\\033"',
  );
  expect(stdout).toBe('ab [1;3\n');
});

test('is not hung by an escape sequence with a huge count', async () => {
  const { stdout } = await terminal(
    'for final in {@..Z} ^ {a..z}; do printf "x\\e[2000000000$final"; done; printf "\\ecend"',
  );
  expect(stdout).toMatch(/end$/);
});

test('interrupts with Ctrl-C, and kills the whole tree', async () => {
  const interrupted = await terminal('echo go; exec sleep 99', { wait_for: 'go' });
  const input = { process_id: interrupted.process_id, input_text: '\x03', enter: false, wait_ms: 30_000 };
  expect((await exec('send_input', input)).exit_code).toBe(-2);
  const { process_id, stdout } = await terminal('setsid sleep 99 & echo $!; wait', { wait_for: '\\d\\n' });
  expect((await exec('kill', { process_id })).exit_code).toBe(-9);
  expect(isAlive(Number(stdout))).toBe(false);
});

test('refuses a line that the terminal would cut short', async () => {
  const { process_id } = await terminal('cat', { wait_ms: 0 });
  const error = await agent.fail('exec', 'send_input', { process_id, input_text: 'x'.repeat(5000) });
  expect(error.error).toContain('4095 bytes');
});

test('delivers a large input, and is not held up by a program that reads none', async () => {
  const input_text = 'x'.repeat(300_000);
  const deaf = await terminal('stty raw -echo; echo go; sleep 99', { wait_for: 'go' });
  const queued = exec('send_input', { process_id: deaf.process_id, input_text });
  const { process_id } = await terminal('stty raw -echo; echo go; head -c 300000 | wc -c', {
    wait_for: 'go',
  });
  const answer = await exec('send_input', { process_id, input_text, enter: false, wait_ms: 30_000 });
  expect(answer.stdout).toContain('300000');
  expect((await queued).status).toBe('input queued');
});

test("leaves no way into one process's terminal open in another", async () => {
  await terminal('sleep 99', { wait_ms: 0 });
  const { stdout } = await exec('run', { command: 'ls', args: ['-l', '/proc/self/fd'], wait_ms: 30_000 });
  expect(stdout).toContain('pipe:');
  expect(stdout).not.toContain('ptmx');
});
