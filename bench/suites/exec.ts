// A command's round trip, and what a flood of output costs the host.
import assert from 'node:assert/strict';
import { createSandbox } from '../../test/support/sandbox.ts';
import { race, reportRatio } from '../harness.ts';
import { desktopCommander } from '../peers/shell/peers.ts';
import { reportUnderLoad } from '../peers/shell/under-load.ts';

const flood = (bytes, more) => ({
  async job(agent) {
    const command = `yes 'a line of ordinary build output, 0123456789' | head -c ${bytes}; echo; echo end`;
    const { json } = await agent.call('exec', 'run', { command, shell: true, wait_ms: 40_000, ...more });
    return () => assert(json.stdout_bytes >= bytes && json.stdout.endsWith('\nend\n'));
  },
});

export default async function exec() {
  const sandbox = createSandbox();
  const commander = await desktopCommander(sandbox);
  try {
    const agent = await sandbox.stdio();
    // The shell does the sum, so a reply that only repeats the command does not pass.
    const command = (round) => `echo answer-$((${round} + 1))`;
    const verify = (text, round) => assert(text.includes(`answer-${round + 1}`));
    const figures = await race(
      {
        handspan: {
          run: async (round) =>
            (await agent.call('exec', 'run', { command: command(round), shell: true })).text,
          verify,
        },
        'Desktop Commander': {
          run: (round) => commander.call('start_process', { command: command(round), timeout_ms: 5000 }),
          verify,
        },
      },
      { rounds: 201, warmups: 20 },
    );
    reportRatio('`echo` with its output', figures, 2);
  } finally {
    await commander.close();
    await sandbox.dispose();
  }
  await reportUnderLoad('1 GB of process output', flood(1e9));
  await reportUnderLoad('The same, watched for a pattern', flood(1e9, { wait_for: 'error: \\w+' }));
  await reportUnderLoad('100 MB through a terminal', flood(1e8, { pty: true }));
}
