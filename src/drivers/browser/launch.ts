import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import type { Environment } from '../../core/caller.ts';
import { ActionError } from '../../core/errors.ts';
import { Connection, type Link } from './cdp.ts';

const START_MS = 40_000;
const CLOSE_MS = 5000;

/** Messages end with a NUL. A large one comes in many chunks, which are joined only once. */
function readMessages(pipe: Readable, receive: (text: string) => void): void {
  let parts: Buffer[] = [];
  pipe.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      const text = Buffer.concat([...parts, chunk.subarray(start, end)]).toString();
      parts = [];
      start = end + 1;
      receive(text);
    }
    if (start < chunk.length) parts.push(chunk.subarray(start));
  });
}

/** Returns a function that gives the end of what the process has complained of. */
export function lastWords(child: ChildProcess): () => string {
  let words = '';
  const add = (more: unknown) => {
    words = `${words}${more}`.slice(-600);
  };
  child.on('error', add).stderr?.on('data', add);
  return () => words.trim();
}

/** Starts a browser on a pipe. When the pipe closes, as it does if we are killed, the browser saves and exits. */
export async function launch(program: string, args: string[], env: Environment): Promise<Link> {
  // In a process group of its own, so that a signal meant for us does not cut its saving short.
  const child = spawn(program, args, {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [toBrowser, fromBrowser] = [child.stdio[3] as Writable, child.stdio[4] as Readable];
  const connection = new Connection((text) => toBrowser.write(`${text}\0`));
  const complaints = lastWords(child);
  const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  void exited.then(() => connection.end());
  // A broken pipe means that the browser is exiting, which is handled above.
  for (const pipe of [toBrowser, fromBrowser]) pipe.on('error', () => {});
  readMessages(fromBrowser, (text) => connection.receive(text));

  const killAfter = (ms: number) => setTimeout(() => child.kill('SIGKILL'), ms);
  const slowStart = killAfter(START_MS);
  try {
    await connection.root.send('Browser.getVersion');
  } catch (cause) {
    throw new ActionError('browser_launch_failed', {
      message: `${program} did not start. ${complaints()}`.trim(),
      next: 'Run `handspan doctor`. If the display is at fault, set browser.headless to true.',
      cause,
    });
  } finally {
    clearTimeout(slowStart);
  }
  return {
    root: connection.root,
    async close() {
      connection.root.post('Browser.close');
      const slowClose = killAfter(CLOSE_MS);
      await exited;
      clearTimeout(slowClose);
    },
  };
}
