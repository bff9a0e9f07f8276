/** One call, as the audit log has it. */
export interface AuditEntry {
  id: number;
  at: string;
  credential: string;
  name: string;
  agent: string;
  via: string;
  machine: string;
  action: string;
  detail: Record<string, unknown>;
  /** `ok` or an error's code. Null while the call runs, and for good if the host died under it. */
  outcome: string | null;
  duration_ms: number | null;
}
