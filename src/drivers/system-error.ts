import { getSystemErrorMap } from 'node:util';

/** The system's own words for a failed call, such as "permission denied". Nothing for any other error. */
export function reasonOf(error: unknown): string | undefined {
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  return errno === undefined ? undefined : (getSystemErrorMap().get(errno)?.[1] ?? `system error ${-errno}`);
}
