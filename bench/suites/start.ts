// What a client pays before its first call: time to the tool list, the list's size, and the idle host.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { residentMb } from '../../test/support/processes.ts';
import { createSandbox } from '../../test/support/sandbox.ts';
import { connectPeer, installPeers, race, report, reportRatio } from '../harness.ts';

const SETTLE_MS = 3000;

function spawnAndList(connect, prepare = undefined) {
  return {
    prepare,
    async run() {
      const client = await connect();
      return { client, ...(await client.listTools()) };
    },
    async verify({ client, tools }) {
      assert(tools.length >= 4);
      await client.close();
    },
  };
}

export default async function start() {
  const playwright = join(installPeers('start'), '@playwright/mcp/cli.js');
  const [running, stopped] = [createSandbox(), createSandbox()];
  const ours = (sandbox) => async () => (await sandbox.stdio()).client;
  try {
    const agent = await running.stdio();
    const { warm, cold, ...peer } = await race({
      warm: spawnAndList(ours(running)),
      cold: spawnAndList(ours(stopped), () => stopped.cli(['stop'])),
      'Playwright MCP': spawnAndList(() =>
        connectPeer(process.execPath, [playwright, '--headless'], running.env, running.work),
      ),
    });
    reportRatio('Spawn to `tools/list`, host running', { handspan: warm, ...peer }, 3);
    reportRatio('Spawn to `tools/list`, host not running', { handspan: cold, ...peer }, 1);

    const size = JSON.stringify(await agent.client.listTools()).length;
    const listed = { figures: { handspan: size }, unit: 'characters', target: '16,000', met: size <= 16_000 };
    report({ measure: 'The whole `tools/list`', ...listed });

    const reportMemory = async (measure) => {
      await sleep(SETTLE_MS);
      const megabytes = residentMb(await stopped.hostPid());
      report({
        measure,
        figures: { handspan: megabytes },
        unit: 'MB',
        target: '100 MB',
        met: megabytes <= 100,
      });
    };
    await stopped.cli(['stop']);
    const fresh = await stopped.stdio();
    await fresh.client.listTools();
    await reportMemory('Idle host, resident');
    await fresh.call('exec', 'run', { command: 'true' });
    await fresh.call('files', 'list');
    await (await (await stopped.serve()).http(await stopped.token('bench'))).call('files', 'list');
    await reportMemory('The same after exec and files calls, with a gateway');
  } finally {
    await running.dispose();
    await stopped.dispose();
  }
}
