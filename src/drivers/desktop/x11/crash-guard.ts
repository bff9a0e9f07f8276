import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Environment } from '../../../core/caller.ts';
import type { Connection } from './connection.ts';
import type { KeyDefinition } from './keymap.ts';

/** What must be put back if the host dies now. */
export interface KeyboardLoan {
  lockedMods: number;
  lockedGroup: number;
  /** The keys that have been given other meanings, as they were. */
  keys: KeyDefinition[];
}

export type NoteLoan = (loan?: KeyboardLoan) => void;

/** Only a shell waits on the pipe from the host. Node starts, with the last note, if that pipe ever closes. */
const WAIT = 'while read -r line; do last=$line; done; exec "$0" "$1" "$last"';

/** The X server keeps a dead client's keys down for good, so something outside the host must let go of them. */
export function startCrashGuard(x: Connection, session: Environment): NoteLoan {
  const worker = fileURLToPath(new URL('./x11-release.worker.js', import.meta.url));
  const guard = spawn('/bin/sh', ['-c', WAIT, process.execPath, worker], {
    env: session,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Input works without the guard, so its failure must not end the host.
  guard.on('error', () => {}).stdin.on('error', () => {});
  x.client.once('lost', () => guard.kill('SIGKILL'));
  return (loan) => guard.stdin.write(`${loan ? JSON.stringify(loan) : ''}\n`);
}
