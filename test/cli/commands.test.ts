import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { catalog } from '../../src/actions/catalog.ts';
import { isOperatorCommand } from '../../src/surfaces/cli/operator-commands.ts';
import { createProgram } from '../../src/surfaces/cli/program.ts';
import { sandboxForTest } from '../support/fixture.ts';
import { createSandbox } from '../support/sandbox.ts';

const sandbox = createSandbox();
const run = (line, ...more) => sandbox.cli([...line.split(' '), ...more]);
afterAll(() => sandbox.dispose());

test('an action runs in the working folder, with flags in either spelling', async () => {
  expect((await run('files write --path a/b.txt --make_dirs --content', '--json')).code).toBe(0);
  expect(readFileSync(join(sandbox.work, 'a/b.txt'), 'utf8')).toBe('--json');
  expect(JSON.parse((await run('files info --path=a/b.txt --json')).stdout)).toMatchObject({
    exists: true,
    size: 6,
  });
  expect((await run('files write --path c/d --content x --no-make-dirs')).code).toBe(1);
});

test('lists and maps come from repeated flags or JSON, and a value may look like a flag', async () => {
  const stdout = async (...words) =>
    JSON.parse((await run('exec run --wait-ms 20000', ...words)).stdout).stdout;
  expect(await stdout('--command', 'echo', '--args', 'a,b', '--args', '--help')).toBe('a,b --help\n');
  expect(await stdout('--command', 'echo', '--args', '["a", "b"]')).toBe('a b\n');
  expect(await stdout('--shell', '--command', 'echo', '--args', '-h')).toBe('-h\n');
  expect(await stdout('--command', 'echo $A $B', '--shell', 'true', '--env', 'A=1', '--env', 'B=x=y')).toBe(
    '1 x=y\n',
  );
});

test('a picture is saved, not printed', async () => {
  const create = { width: 20, height: 10, channels: 3, background: 'red' };
  await sharp({ create }).toFile(join(sandbox.work, 'red.png'));
  expect((await run('files read --path red.png --save-image copy.png')).stdout).toContain('Image saved to');
  expect(await sharp(join(sandbox.work, 'copy.png')).metadata()).toMatchObject({ width: 20, height: 10 });
});

test.each([
  ['files read --path missing', 'File not found'],
  ['files read', 'requires params: path'],
  ['files read --paht x', 'no flag --paht'],
  ['files read x', 'Expected a --flag'],
  ['files read --path', 'needs a value'],
  ['files read --path a --path b', 'twice'],
  ['files reed', 'no action called reed'],
  ['file read', 'no command called file'],
  ['--tools shell', 'unknown group'],
])('"%s" fails on stderr with its cause', async (line, cause) => {
  expect(await run(line)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
});

test('with --json a failure is JSON too', async () => {
  const { code, stdout } = await run('files read --path missing --json');
  expect([code, JSON.parse(stdout).error]).toEqual([1, expect.stringContaining('File not found')]);
});

test('every action has help, and asking for it runs nothing', async () => {
  const commands = createProgram().commands;
  for (const { name, actions } of catalog) {
    const helped = commands.find((command) => command.name() === name).commands;
    expect(helped.map((command) => command.name())).toEqual(actions.map((action) => action.name));
  }
  const others = commands.map((command) => command.name()).filter((name) => !isOperatorCommand(name));
  expect(others).toEqual(catalog.map(({ name }) => name));
  for (const line of ['exec run --help', 'exec run --shell --help', 'exec run --command true -h']) {
    expect(await run(line), line).toMatchObject({ code: 0, stdout: expect.stringContaining('--wait-ms <') });
  }
});

test('doctor and status name a problem and its fix, and start no host', async () => {
  const broken = sandboxForTest({ env: { HANDSPAN_BROWSER_PTAH: 'x' } });
  expect((await broken.cli(['doctor'])).stdout).toContain('HANDSPAN_BROWSER_PTAH is set, but is no setting');
  writeFileSync(join(broken.home, 'config.json'), '{\n"serve": {"port": -1}}');
  expect(await broken.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('line 2: serve.port'),
  });
  const status = JSON.parse((await broken.cli(['status', '--json'])).stdout);
  expect(status).toMatchObject({ host: null, problems: [{ area: 'config', status: 'problem' }] });
});
