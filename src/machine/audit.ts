import type { Caller } from '../core/caller.ts';

export interface AuditedCall {
  caller: Caller;
  machine: string;
  /** `group:action`. */
  action: string;
  /** What the action's own `audit` chose. */
  detail: Record<string, unknown>;
}

export interface Audit {
  /** Records that the call began, so that a crash leaves a trace. Returns the entry's id. */
  begin(call: AuditedCall): number;
  /** `outcome` is `ok` or an error's code: a message could repeat what was typed. */
  end(id: number, outcome: string, durationMs: number): void;
}
