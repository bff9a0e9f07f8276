import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { ActionError, errnoOf } from '../core/errors.ts';

/** Linux's own limit. */
const MAX_LINKS = 40;

/** Joins without collapsing `..`, which only the file system can do rightly after a symlink. */
export const joinUnresolved = (folder: string, path: string) =>
  isAbsolute(path) ? path : folder + sep + path;

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Where an absolute path leads, or would lead once it is created: dangling symlinks are followed too. */
export function realPath(path: string, budget = { links: MAX_LINKS }): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (errnoOf(error) === 'ELOOP' || budget.links < 0) {
      throw new ActionError('invalid_path', { message: `Symbolic links lead in a circle: ${path}` });
    }
    if (dirname(path) === path) return path;
  }
  const entry = join(realPath(dirname(path), budget), basename(path));
  const target = linkTarget(entry);
  if (target === undefined) return entry;
  budget.links--;
  return realPath(joinUnresolved(dirname(entry), target), budget);
}
