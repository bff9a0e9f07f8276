import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import { ActionError, messageOf } from '../core/errors.ts';
import { expandHome } from '../core/home-path.ts';
import type { Folders } from '../core/service.ts';

/** macOS takes 104 bytes for a socket's path, Linux 108; both cut a longer one short without a word. */
const MAX_SOCKET_PATH_BYTES = 100;

/** The mode bit of a folder that all users share, such as /tmp. */
const STICKY = 0o1000;

function makePrivateFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const real = realpathSync.native(path);
    // It is about to be closed to other users and put out of agents' reach.
    const isShared = statSync(real).mode & STICKY || `${homedir()}${sep}`.startsWith(join(real, sep));
    if (isShared) throw new Error('it holds far more than that');
    chmodSync(real, 0o700);
    return real;
  } catch (cause) {
    throw new ActionError('bad_data_folder', {
      message: `Cannot use ${path} for handspan's data: ${messageOf(cause)}`,
      next: 'Set HANDSPAN_HOME to a folder that is for handspan alone.',
      cause,
    });
  }
}

/** Finds the config and data folders, creating them if need be. */
export function openFolders(): Folders {
  const usual = envPaths('handspan', { suffix: '' });
  const home = process.env.HANDSPAN_HOME && resolve(expandHome(process.env.HANDSPAN_HOME));
  const data = makePrivateFolder(home || usual.data);
  return {
    data,
    configFile: join(home ? data : makePrivateFolder(usual.config), 'config.json'),
    state: makePrivateFolder(join(data, 'state')),
    profiles: join(data, 'profiles'),
    // It gets emptied, so it has a name that no folder of the user's will have.
    scratch: join(data, 'handspan-scratch'),
    outputs: join(data, 'outputs'),
  };
}

/** Follows from the data folder alone, since clients start us with different environments. */
export function socketPathOf({ data, state }: Folders): string {
  const digest = () => createHash('sha256').update(data).digest('hex').slice(0, 24);
  if (process.platform === 'win32') return `\\\\.\\pipe\\handspan-${digest()}`;
  const near = join(state, 'host.sock');
  if (Buffer.byteLength(near) <= MAX_SOCKET_PATH_BYTES) return near;

  const uid = process.getuid?.();
  const far = `/tmp/handspan-${uid}/${digest()}.sock`;
  mkdirSync(dirname(far), { recursive: true, mode: 0o700 });
  const folder = lstatSync(dirname(far));
  if (folder.isDirectory() && folder.uid === uid && (folder.mode & 0o077) === 0) return far;
  throw new ActionError('bad_data_folder', {
    message: `${dirname(far)} is not yours alone, so the host's socket cannot go there.`,
    next: 'Remove it, or set HANDSPAN_HOME to a shorter path.',
  });
}
