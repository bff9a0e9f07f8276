import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Environment } from '../core/caller.ts';

/** Only a shell waits on the pipe from the host. Node starts, with the last note, if that pipe ever closes. */
const WAIT = 'while read -r line; do last=$line; done; exec "$0" "$1" "$last"';

export interface CrashGuard {
  /** One line, which the worker gets as its argument. */
  note(line: string): void;
  dismiss(): void;
}

/** Has a worker run once this process has ended, by `kill -9` too, unless it is dismissed first. */
export function startCrashGuard(worker: `${string}.worker.js`, env: Environment): CrashGuard {
  const guard = spawn(
    '/bin/sh',
    ['-c', WAIT, process.execPath, fileURLToPath(new URL(worker, import.meta.url))],
    {
      env,
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    },
  );
  // All else works without the guard, so its failure must not end the host.
  guard.on('error', () => {}).stdin.on('error', () => {});
  return { note: (line) => void guard.stdin.write(`${line}\n`), dismiss: () => void guard.kill('SIGKILL') };
}
