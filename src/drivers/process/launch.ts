import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { ActionError, errnoOf, messageOf } from '../../core/errors.ts';
import { reasonOf } from '../system-error.ts';
import type { Child, Launch } from './child.ts';
import { startPiped } from './piped-child.ts';
import { startTagged, type Tag } from './tree.ts';

/** node-pty learns that a program is missing only after it has forked, and then reports a plain exit 1. */
async function checkRunnable({ file, cwd, env }: Launch): Promise<void> {
  if (!(await isFolder(cwd))) throw new Error('no folder');
  if (file.includes('/')) {
    if (await isFolder(resolve(cwd, file))) throw new Error('permission denied');
    return access(resolve(cwd, file), constants.X_OK);
  }
  const { default: which } = await import('which');
  const folders = (env.PATH ?? '/usr/bin:/bin').split(':').map((folder) => resolve(cwd, folder));
  await which(file, { path: folders.join(':') });
}

const isFolder = (path: string) =>
  stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );

async function explain(cause: unknown, { file, cwd }: Launch): Promise<ActionError> {
  if (!(await isFolder(cwd))) {
    const next = 'Give an existing folder as cwd.';
    return new ActionError('folder_not_found', { message: `No such folder to run in: ${cwd}`, next, cause });
  }
  if (errnoOf(cause) === 'ENOENT') {
    const next = /[\s|&;<>$]/.test(file)
      ? 'Set shell=true to run a command line, or give the program alone and the rest in args.'
      : 'Check the name, and the #! line if it is a script. A shell built-in needs shell=true.';
    return new ActionError('command_not_found', { message: `Command not found: ${file}`, next, cause });
  }
  return new ActionError('start_failed', {
    message: `Could not start ${file}: ${reasonOf(cause) ?? messageOf(cause)}`,
    next:
      errnoOf(cause) === 'E2BIG'
        ? 'Put the long text in a file, or send it with send_input.'
        : 'Check that it is a program and may be executed (chmod +x).',
    cause,
  });
}

export async function launchChild(launch: Launch, tag: Tag, onTerminal: boolean): Promise<Child> {
  try {
    if (!onTerminal) return await startTagged(tag, () => startPiped(launch));
    const [{ startOnTerminal }] = await Promise.all([import('./terminal-child.ts'), checkRunnable(launch)]);
    return await startTagged(tag, () => startOnTerminal(launch));
  } catch (error) {
    throw await explain(error, launch);
  }
}
