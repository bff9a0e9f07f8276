// What a script adds to an action. The figure includes the action itself, so it is an upper bound.
import assert from 'node:assert/strict';
import { createSandbox } from '../../test/support/sandbox.ts';
import { race, report } from '../harness.ts';

const STEPS = 200;

export default async function script() {
  const sandbox = createSandbox();
  try {
    const agent = await sandbox.stdio();
    const scriptOf = (steps) => ({
      async run() {
        const code = `let n = 0; for (let i = 0; i < ${steps}; i++) n += (await files.info({ path: '.' })).is_dir; return n`;
        return (await agent.call('script', 'run', { code })).json;
      },
      verify: (count) => assert.equal(count, steps),
    });
    const coldStart = performance.now();
    await scriptOf(0).run();
    const first = performance.now() - coldStart;
    const { empty, full, calls } = await race({
      empty: scriptOf(0),
      full: scriptOf(STEPS),
      calls: {
        async run() {
          let count = 0;
          for (let step = 0; step < STEPS; step++)
            count += (await agent.call('files', 'info', { path: '.' })).json.is_dir;
          return count;
        },
        verify: (count) => assert.equal(count, STEPS),
      },
    });
    const perStep = (full - empty) / STEPS;
    report({
      measure: 'An action (`files.info`), audited',
      figures: { 'from a script': perStep, 'as an MCP call': calls / STEPS },
      target: 'under 1 ms of overhead',
      met: perStep < 1,
    });
    report({ measure: 'A script with no steps', figures: { warm: empty, "the host's first": first } });
  } finally {
    await sandbox.dispose();
  }
}
