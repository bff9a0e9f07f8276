const MIB = 1024 * 1024;

export const scriptLimits = {
  memoryBytes: 256 * MIB,
  /** The returned value as JSON, images included. */
  valueChars: 32 * MIB,
  valueDepth: 256,
  logChars: MIB,
  /** Further steps wait their turn. */
  stepsAtOnce: 32,
  timers: 10_000,
  /** Per credential. */
  scriptsAtOnce: 16,
} as const;

/** The name under which a script's lines appear in a stack trace. */
export const SCRIPT_FILE = 'script.js';

/** Action names by group. */
export type Api = Record<string, string[]>;

export interface Failure {
  code: 'script_failed' | 'script_timeout' | 'script_memory';
  message: string;
  line?: number | undefined;
  /** The JSON error of the step that the script did not catch. */
  stepError?: string | undefined;
}

export const timedOut = (timeoutMs: number, line?: number): Failure => ({
  code: 'script_timeout',
  message: `The script ran past its timeout of ${timeoutMs / 1000} s`,
  line,
});

export type Outcome = { json: string | undefined } | { failure: Failure };

export interface StepRequest {
  group: string;
  action: string;
  /** JSON. */
  args: string;
  line: number | undefined;
}

export type ToWorker =
  | { type: 'run'; code: string; api: Api; timeoutMs: number }
  | { type: 'answer'; id: number; ok: boolean; json: string };

export type FromWorker =
  | { type: 'started' }
  | ({ type: 'step'; id: number } & StepRequest)
  | { type: 'log'; text: string }
  | { type: 'ended'; outcome: Outcome; isReusable: boolean };

/** All that the sandbox can reach. Everything crosses as a string, and `request` picks the service. */
export type Bridge = (request: BridgeRequest, ...texts: string[]) => string | undefined;

export type BridgeRequest = 'step' | 'timer' | 'log' | 'atob' | 'btoa' | 'return' | 'throw';
