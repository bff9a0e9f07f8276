import { closeSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import type { Child, Launch } from './child.ts';
import { drain } from './drain.ts';
import { openPipe } from './linux.ts';
import { spawnOn } from './spawn.ts';

/** Every pipe is read into this one buffer, so a flood leaves nothing to collect. */
const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);

function capture(fd: number, launch: Launch) {
  const spool = launch.newSpool();
  const take = (bytes: Buffer) => {
    spool.append(bytes);
    launch.onOutput();
  };
  const onread = { buffer: readBuffer, callback: (count: number) => take(readBuffer.subarray(0, count)) };
  const socket = new Socket({ fd, writable: false, onread } as SocketConstructorOpts);
  socket.on('error', () => {}).on('close', () => spool.rest());
  return { spool, socket, catchUp: () => socket.destroyed || drain(fd, take) };
}

/**
 * Starts a program on real pipes. Node's own are sockets, on which `> /dev/stderr` fails and bash takes
 * itself for a remote shell.
 */
export function startPiped(launch: Launch): Child {
  const [input, output, errors] = [openPipe(), openPipe(), openPipe()];
  // A descendant may hold the pipes open, so their end says nothing about this process's.
  const onExit = (code: number) => {
    stdout.catchUp();
    stderr.catchUp();
    stdin.destroy();
    launch.onExit(code);
  };
  const childEnds = [input.read, output.write, errors.write];
  let pid: number;
  try {
    pid = spawnOn(childEnds, { ...launch, onExit });
  } catch (error) {
    for (const fd of [input.write, output.read, errors.read]) closeSync(fd);
    throw error;
  } finally {
    for (const fd of childEnds) closeSync(fd);
  }
  const stdin = new Socket({ fd: input.write, readable: false }).on('error', () => {});
  const [stdout, stderr] = [capture(output.read, launch), capture(errors.read, launch)];

  return {
    pid,
    stdout: stdout.spool,
    stderr: stderr.spool,
    get pendingBytes() {
      return stdin.writableLength;
    },
    send: (text, { enter, eof }) =>
      new Promise((resolve, reject) => {
        if (!stdin.writable) return reject(new Error('Its input is closed'));
        const bytes = Buffer.from(enter ? `${text}\n` : text);
        stdin.write(bytes, (error) => (error ? reject(new Error('Its input is closed')) : resolve()));
        if (eof) stdin.destroySoon();
      }),
    expectAnswer() {
      const { size } = stdout.spool;
      return () => ({ newFrom: size, showFrom: size });
    },
    dispose() {
      for (const socket of [stdin, stdout.socket, stderr.socket]) socket.destroy();
    },
  };
}
