// The peers of the exec and files suites, set up so that they reach nothing beyond this machine.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectPeer, installPeers } from '../../harness.ts';

/** Desktop Commander loads its document libraries in the background after it has started. */
const PRELOAD_MS = 4000;

function peerOf(client) {
  return {
    async call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      const text = result.content.map((block) => block.text).join('\n');
      if (result.isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    close: () => client.close(),
  };
}

export async function desktopCommander({ env, work }) {
  const files = {
    'config.json': JSON.stringify({
      telemetryEnabled: false,
      defaultShell: '/bin/sh',
      allowedDirectories: [],
    }),
    // It downloads Chrome at start unless it finds one here.
    'puppeteer-cache/chrome/1/chrome-linux64/chrome': '',
  };
  for (const [name, content] of Object.entries(files)) {
    const path = join(env.HOME, '.claude-server-commander', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const offline = { DESKTOP_COMMANDER_DISABLE_TELEMETRY: '1', DC_FLAG_URL: 'data:application/json,{}' };
  const main = join(installPeers('shell'), '@wonderwhy-er/desktop-commander/dist/index.js');
  const client = await connectPeer(process.execPath, [main, '--no-onboarding'], { ...env, ...offline }, work);
  await sleep(PRELOAD_MS);
  return peerOf(client);
}

export async function serverFilesystem({ env, work }) {
  const main = join(installPeers('shell'), '@modelcontextprotocol/server-filesystem/dist/index.js');
  return peerOf(await connectPeer(process.execPath, [main, work], env, work));
}
