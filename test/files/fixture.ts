import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';

/** One host for the test file, and an empty folder for each test. `path`, `src` and `dst` start there. */
export async function useFiles({ prepare = (_sandbox) => {} } = {}) {
  const sandbox = createSandbox();
  prepare(sandbox);
  const agent = await sandbox.stdio();
  let folder = '';
  beforeEach(() => {
    folder = mkdtempSync(join(sandbox.work, 'test-'));
  });
  afterAll(() => sandbox.dispose());

  const at = (name = '.') => (/^[/~]/.test(name) ? name : join(folder, name));
  const placed = (args) =>
    Object.fromEntries(
      Object.entries(args).map(([key, value]) => [key, /^(path|src|dst)$/.test(key) ? at(value) : value]),
    );
  return {
    sandbox,
    at,
    agent,
    call: (action, args, options = undefined) => agent.call('files', action, placed(args), options),
    fail: (action, args) => agent.fail('files', action, placed(args)),
    put(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(at(name)), { recursive: true });
        writeFileSync(at(name), content);
      }
    },
    textOf: (name) => readFileSync(at(name), 'utf8'),
    namesIn: (name = '.') => readdirSync(at(name), { recursive: true }).sort(),
  };
}
