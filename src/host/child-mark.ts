import type { Environment } from '../core/caller.ts';
import type { Folders } from '../core/service.ts';

/** Tells a `handspan` that an agent started which host and credential it runs under. A guard rail, not a boundary. */
export const CHILD_MARK = 'HANDSPAN_STARTED_BY';

export const childMark = (folders: Folders, credential: string) => `${credential}@${folders.data}`;

/** The credential for which this data folder's host started the process with this environment. */
export function startedBy(folders: Folders, env: Partial<Environment>): string | undefined {
  const suffix = childMark(folders, '');
  return env[CHILD_MARK]?.endsWith(suffix) ? env[CHILD_MARK].slice(0, -suffix.length) : undefined;
}
