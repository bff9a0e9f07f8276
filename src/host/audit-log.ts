import { ActionError, messageOf } from '../core/errors.ts';
import type { Logger } from '../core/service.ts';
import type { Audit, AuditedCall } from '../machine/audit.ts';
import { readPragma, type Store } from './store.ts';
import { TOKEN_PATTERN } from './tokens.ts';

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
  /** Null while the call runs, and for good if the host died under it. */
  outcome: string | null;
  duration_ms: number | null;
}

const MAX_VALUE_CHARS = 500;
const MAX_LIST_ITEMS = 20;
const CHECK_SIZE_EVERY = 64;
const ANY_TOKEN = new RegExp(TOKEN_PATTERN, 'g');

/** Removes what a URL may hide (password, query, fragment) and our own tokens, wherever in the text. */
export function redact(text: string): string {
  const clean = text
    .slice(0, MAX_VALUE_CHARS * 8)
    .replace(ANY_TOKEN, '[token]')
    .replace(/(?<=:\/\/)[^\s/?#]*@/g, '')
    .replace(/(?<=:\/\/[^\s?#]*)[?#]\S*/g, '?…')
    .replace(/\?[^\s=?]*=\S*/g, '?…');
  return clean.length > MAX_VALUE_CHARS ? `${clean.slice(0, MAX_VALUE_CHARS)}…` : clean;
}

function redactValue(_key: string, value: unknown): unknown {
  if (typeof value === 'string') return redact(value);
  return Array.isArray(value) && value.length > MAX_LIST_ITEMS
    ? [...value.slice(0, MAX_LIST_ITEMS), '…']
    : value;
}

export function createAudit(store: Store, log: Logger, maxBytes: () => number): Audit {
  // Survives a crash of the host without a disk flush per call. Tokens are written on other connections.
  store.exec('PRAGMA synchronous = NORMAL');
  const insert = store.prepare(
    'INSERT INTO audit (at, credential, name, agent, via, machine, action, detail) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
  );
  const finish = store.prepare('UPDATE audit SET outcome = ?, duration_ms = ? WHERE id = ?');
  const dropOldest = store.prepare(
    'DELETE FROM audit WHERE id < (SELECT (SELECT min(id) FROM audit) * 0.98 + (SELECT max(id) FROM audit) * 0.02)',
  );
  const pageBytes = readPragma(store, 'page_size');
  const usedBytes = () => (readPragma(store, 'page_count') - readPragma(store, 'freelist_count')) * pageBytes;

  return {
    begin({ caller, machine, action, detail }: AuditedCall) {
      const { credential, name, agent, via } = caller;
      const kept = JSON.stringify(detail, redactValue);
      try {
        return Number(
          insert.run(Date.now(), credential, name, agent, via, machine, action, kept).lastInsertRowid,
        );
      } catch (cause) {
        throw new ActionError('audit_failed', {
          message: `The call was not run, because the audit log cannot be written: ${messageOf(cause)}`,
          next: 'The disk may be full. Tell the person.',
          cause,
        });
      }
    },
    end(id, outcome, durationMs) {
      // The action has run, so its result is owed to the caller whatever happens here.
      try {
        finish.run(outcome, Math.round(durationMs * 10) / 10, id);
        while (id % CHECK_SIZE_EVERY === 0 && usedBytes() > maxBytes())
          if (dropOldest.run().changes === 0) break;
      } catch (err) {
        log.error({ err }, 'An audit entry could not be completed');
      }
    },
  };
}

/** The newest matching entries, oldest first. */
export function readAudit(
  store: Store,
  filter: { limit: number; name?: string; failed?: boolean },
): AuditEntry[] {
  const rows = store
    .prepare(
      `SELECT * FROM audit WHERE (?1 IS NULL OR name = ?1 COLLATE NOCASE) AND (?2 = 0 OR outcome IS NOT 'ok')
       ORDER BY id DESC LIMIT ?3`,
    )
    .all(filter.name ?? null, filter.failed ? 1 : 0, filter.limit);
  return (rows as (Omit<AuditEntry, 'at' | 'detail'> & { at: number; detail: string })[])
    .reverse()
    .map((row) => ({ ...row, at: new Date(row.at).toISOString(), detail: JSON.parse(row.detail) }));
}
