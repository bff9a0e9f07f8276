import { join } from 'node:path';
import { errnoOf } from '../core/errors.ts';
import type { Folders } from '../core/service.ts';
import { openDatabase, type Store } from './store.ts';

/** Kept for the life of the process: collecting the connection would drop the lock. */
const held: Store[] = [];

/**
 * Makes this process the data folder's one host, unless another is. An SQLite transaction is an OS file
 * lock on every platform, so it ends with its process, `kill -9` included, and can never be stale.
 */
export function tryHostLock(folders: Folders): boolean {
  const lock = openDatabase(join(folders.state, 'host.lock'), 0);
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    held.push(lock);
    return true;
  } catch (error) {
    lock.close();
    if (errnoOf(error) === 'SQLITE_BUSY') return false;
    throw error;
  }
}
