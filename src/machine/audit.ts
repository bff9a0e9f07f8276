import type { Caller } from '../core/caller.ts';

export interface AuditedCall {
  caller: Caller;
  machine: string;
  /** `group:action`. */
  action: string;
  /** What the action's own `audit` chose. */
  detail: Record<string, unknown>;
}

/**
 * Records that a call began, so that a crash leaves a trace, and returns the function that records its end.
 * The outcome is `ok` or an error's code: a message could repeat what was typed.
 */
export type Audit = (call: AuditedCall) => (outcome: string) => void;
