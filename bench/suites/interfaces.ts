// The same call through each way in, on a small and a large input.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from '../../test/support/sandbox.ts';
import { race, report } from '../harness.ts';

export default async function interfaces() {
  const sandbox = createSandbox({ config: { max_chars: 2_000_000 } });
  try {
    const token = await sandbox.token('bench');
    const stdio = await sandbox.stdio();
    const gateway = await sandbox.serve();
    const agents = {
      stdio,
      'HTTP 2025': await gateway.http(token),
      'HTTP 2026': await gateway.http(token, { era: '2026' }),
      SSE: await gateway.sse(token),
    };
    for (const [label, bytes, rounds] of [
      ['1 kB', 1000, 301],
      ['1 MB', 1_000_000, 31],
    ]) {
      const content = Buffer.alloc(bytes, 'handspan');
      const path = join(sandbox.work, label);
      writeFileSync(path, content);
      const verify = (text) => assert.equal(JSON.parse(text).content_base64, content.toString('base64'));
      const through = (agent) => ({
        run: async () => (await agent.call('files', 'read', { path })).text,
        verify,
      });
      const clients = Object.fromEntries(
        Object.entries(agents).map(([name, agent]) => [name, through(agent)]),
      );
      const CLI = { run: async () => (await sandbox.cli(['files', 'read', '--path', path])).stdout, verify };
      const figures = { ...(await race(clients, { rounds })), ...(await race({ CLI })) };
      report({ measure: `Read a ${label} file`, figures });
    }
  } finally {
    await sandbox.dispose();
  }
}
