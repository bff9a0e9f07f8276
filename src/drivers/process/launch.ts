import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';
import { ActionError, errnoOf, messageOf } from '../../core/errors.ts';
import { reasonOf } from '../system-error.ts';
import type { Child, Launch } from './child.ts';
import { startPiped } from './piped-child.ts';
import { startTagged, type Tag } from './tree.ts';

type Request = Omit<Launch, 'program'>;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** By the child's own PATH and folder. It checks beforehand, since a terminal could only report an exit of 1. */
function findProgram({ file, cwd, env }: Request): string {
  if (!isFolder(cwd)) throw new Error('no such folder');
  if (!file.includes('/')) {
    const folders = (env.PATH ?? '/usr/bin:/bin').split(':').map((folder) => resolve(cwd, folder));
    return which.sync(file, { path: folders.join(':') });
  }
  const program = resolve(cwd, file);
  if (isFolder(program)) throw new Error('permission denied');
  accessSync(program, constants.X_OK);
  return program;
}

function explain(cause: unknown, { file, cwd }: Request): ActionError {
  if (!isFolder(cwd)) {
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
        : 'Check that it may be executed (chmod +x), and that a script begins with #!.',
    cause,
  });
}

export async function launchChild(request: Request, tag: Tag, onTerminal: boolean): Promise<Child> {
  const start = onTerminal ? (await import('./terminal-child.ts')).startOnTerminal : startPiped;
  try {
    const launch = { ...request, program: findProgram(request) };
    return startTagged(tag, () => start(launch));
  } catch (error) {
    throw explain(error, request);
  }
}
