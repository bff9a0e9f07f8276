import type { Environment } from '../../../core/caller.ts';
import { startCrashGuard } from '../../crash-guard.ts';
import type { Connection } from './connection.ts';
import type { KeyDefinition } from './keymap.ts';

/** What must be put back if the host dies now. */
export interface KeyboardLoan {
  lockedMods: number;
  /** The keys that have been given other meanings, as they were. */
  keys: KeyDefinition[];
}

export type NoteLoan = (loan?: KeyboardLoan) => void;

/** The X server keeps a dead client's keys down for good, so something outside the host must let go of them. */
export function guardInput(x: Connection, session: Environment): NoteLoan {
  const guard = startCrashGuard('x11-release.worker.js', session);
  x.client.once('lost', guard.dismiss);
  return (loan) => guard.note(loan ? JSON.stringify(loan) : '');
}
