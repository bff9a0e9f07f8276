import type { Action } from '../core/action.ts';
import type { Caller } from '../core/caller.ts';
import type { CallResult, Progress } from '../core/context.ts';
import type { ActionError } from '../core/errors.ts';
import type { Config } from '../core/settings/index.ts';

/** A request as it arrives from any surface: nothing in `args` has been checked. */
export interface Call {
  group: string;
  args: Record<string, unknown>;
  caller: Caller;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** How long to wait before answering with a handle. */
  blockMs?: number;
}

export type Invoke = (call: Call) => Promise<CallResult>;

/** A call that has been parsed and that its credential may make. */
export interface Job {
  /** Also the id of its handle, and of its request to the person. */
  id: string;
  machine: string;
  action: Action;
  input: Record<string, unknown>;
  caller: Caller;
  config: Config;
  maxChars: number;
  signal: AbortSignal;
  abort(reason: ActionError): void;
  onProgress: (progress: Progress) => void;
  /** It is about to wait for the person. */
  onWaiting(): void;
}

/** Somewhere that actions run. No action knows whether that is here or behind a link. */
export interface Machine {
  nameIn(config: Config): string;
  /** Whether the machine's own policy lets this action run. */
  offers(action: Action, config: Config): boolean;
  waitsForPerson(id: string): boolean;
  /** The result is neither bounded nor fenced yet. A failure is thrown. */
  run(job: Job): Promise<CallResult>;
}
