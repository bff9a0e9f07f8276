import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { ActionError, messageOf } from '../core/errors.ts';
import { expandHome } from '../core/home-path.ts';
import type { Folders } from '../core/service.ts';

/** macOS takes 104 bytes for a socket's path, Linux 108; both cut a longer one short without a word. */
const MAX_SOCKET_PATH_BYTES = 100;

function makePrivateFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    chmodSync(path, 0o700);
    return realpathSync.native(path);
  } catch (cause) {
    throw new ActionError('bad_data_folder', {
      message: `Cannot use ${path} for handspan's data: ${messageOf(cause)}`,
      next: 'Set HANDSPAN_HOME to a folder of your own.',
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
    scratch: join(data, 'scratch'),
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
