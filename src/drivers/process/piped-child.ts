import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { constants } from 'node:os';
import type { Child, Launch } from './child.ts';
import { drain } from './drain.ts';
import { openPipe } from './linux.ts';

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
export async function startPiped(launch: Launch): Promise<Child> {
  const [input, output, errors] = [openPipe(), openPipe(), openPipe()];
  const stdin = new Socket({ fd: input.write, readable: false }).on('error', () => {});
  const [stdout, stderr] = [capture(output.read, launch), capture(errors.read, launch)];
  const dispose = () => {
    for (const socket of [stdin, stdout.socket, stderr.socket]) socket.destroy();
  };
  const stdio = [input.read, output.write, errors.write];
  let child: ChildProcess;
  try {
    try {
      child = spawn(launch.file, launch.args, { cwd: launch.cwd, env: launch.env, stdio, detached: true });
    } finally {
      for (const fd of stdio) closeSync(fd);
    }
    await once(child, 'spawn');
  } catch (error) {
    dispose();
    throw error;
  }
  // A descendant may hold the pipes open, so their end says nothing about this process's.
  child.on('exit', (code, signal) => {
    stdout.catchUp();
    stderr.catchUp();
    stdin.destroy();
    launch.onExit(signal ? -constants.signals[signal] : Number(code));
  });

  return {
    pid: Number(child.pid),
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
    dispose,
  };
}
