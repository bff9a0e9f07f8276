import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '../../core/limits.ts';
import { version } from '../../core/version.ts';
import { openFolders } from '../../host/folders.ts';
import { reachHost } from '../control/client.ts';
import { splitLines } from '../control/lines.ts';
import { INVALID_REQUEST, type RequestId, rpcError } from '../mcp/rpc-error.ts';
import { Bridge } from './bridge.ts';

/** After its input ends, how long the client stays for answers: enough for `echo REQUEST | handspan`. */
const LINGER_MS = 5000;

/** Clients write the id among the first keys or the last, so the ends of an unread message give it. */
function idAtEitherEnd(head: string, tail: string): RequestId | null {
  const atStart = /^\s*\{[^{]*?"id"\s*:\s*(\d{1,15}|"[\w.:-]*")/.exec(head);
  const id = (atStart ?? /"id"\s*:\s*(\d{1,15}|"[\w.:-]*")[^{}]*\}\s*$/.exec(tail))?.[1];
  return id === undefined ? null : id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

/** `handspan` with no command: MCP on stdio, passed to the host. */
export async function runStdioClient(tools: string | undefined): Promise<void> {
  const folders = openFolders();
  async function connect() {
    const connection = await reachHost(folders);
    await connection.request('mcp', { tools });
    if (connection.welcome.version !== version) {
      console.error(`handspan ${version} is using the running host, which is ${connection.welcome.version}.`);
    }
    return connection.channel;
  }

  if (process.stdin.isTTY) console.error('Speaking MCP on stdio. For the commands, run: handspan --help');
  const bridge = new Bridge(await connect(), connect, process.stdout);
  const tooLarge = `A request is at most ${limits.messageBytes >> 20} MiB`;
  const read = splitLines(limits.messageBytes, {
    line(line) {
      if (line.length > '\r\n'.length) bridge.fromClient(line);
    },
    tooLong: (head, tail) => bridge.reply(rpcError(idAtEitherEnd(head, tail), INVALID_REQUEST, tooLarge)),
  });
  process.stdin.on('data', read).on('end', async () => {
    read(Buffer.from('\n'));
    await Promise.race([bridge.settled(), sleep(LINGER_MS)]);
    process.stdout.write('', () => process.exit(0));
  });
}
