import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { ActionError } from '../../core/errors.ts';
import { limits } from '../../core/limits.ts';
import { version } from '../../core/version.ts';
import { socketPathOf } from '../../host/folders.ts';
import type { Host } from '../../host/host.ts';
import { Channel } from './channel.ts';
import { type Connection, methods } from './methods.ts';
import { type Reply, type Request, toWireError, type Welcome } from './protocol.ts';

type Method = (params: unknown, connection: Connection) => unknown;

async function answer(host: Host, socket: Socket, stopHost: () => void): Promise<void> {
  const channel = new Channel(socket, limits.messageBytes);
  channel.send({ version, pid: process.pid, idle: host.clients === 0 && !host.hasWork } satisfies Welcome);
  const gone = new AbortController();
  host.clientCame();
  void channel.closed.then(() => {
    host.clientLeft();
    gone.abort();
  });
  try {
    const request = await channel.receive<Request>();
    if (!request) return;
    const { method, params, cwd, env } = request;
    if (!Object.hasOwn(methods, method)) {
      throw new ActionError('host_too_old', {
        message: `The running host (version ${version}) does not know "${method}".`,
        next: 'Run "handspan stop" when no agent needs it, then try again.',
      });
    }
    const run = methods[method as keyof typeof methods] as Method;
    const result = await run(params, { host, channel, origin: { cwd, env }, signal: gone.signal, stopHost });
    channel.send({ result } satisfies Reply);
  } catch (error) {
    channel.send({ error: toWireError(error) } satisfies Reply);
    channel.close();
  }
}

/** Opens the private socket. The caller holds the host lock, so a socket already there is a dead host's. */
export async function listenPrivately(host: Host, stopHost: () => void): Promise<Server> {
  const path = socketPathOf(host.folders);
  const isFile = process.platform !== 'win32';
  if (isFile) rmSync(path, { force: true });
  const server = createServer((socket) => void answer(host, socket, stopHost));
  server.maxConnections = limits.connections;
  await once(server.listen(path), 'listening');
  if (isFile) chmodSync(path, 0o600);
  return server;
}
