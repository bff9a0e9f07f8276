import { access, constants, stat } from 'node:fs/promises';
import type { Context } from '../../../core/context.ts';
import { ActionError } from '../../../core/errors.ts';
import type { Operation } from '../operation.ts';
import { PLAIN_PRESS, pressElement } from './pointer.ts';
import { nameOf, type Target, withElement } from './target.ts';

const CHOOSER_MS = 2000;

/** Files only: a folder could hold what the files policy keeps out of reach. */
export function admitUploads(context: Context, paths: string[]): Promise<string[]> {
  context.require('files', 'read');
  const admit = async (given: string) => {
    const path = context.paths.resolve(given);
    const isFile = await access(path, constants.R_OK).then(
      async () => (await stat(path)).isFile(),
      () => false,
    );
    if (isFile) return path;
    throw new ActionError('not_found', {
      message: `There is no readable file at ${path}.`,
      next: 'Give the path of a file on this machine. A folder cannot be uploaded.',
    });
  };
  return Promise.all(paths.map(admit));
}

export async function upload(
  op: Operation,
  target: Target,
  files: string[],
  outcome: () => string,
): Promise<void> {
  const { tab } = op;
  const isInput = await withElement(op, target, async (element, attempt) => {
    const { document, id } = element;
    if ((await document.call('kindOf', id)) !== 'file') {
      await pressElement(op, element, attempt, PLAIN_PRESS);
      return false;
    }
    await document.call('requireFileInput', id, files.length);
    await document.withHandle(`fieldOf(${id})`, (objectId) => {
      Object.assign(op, { changed: true, outcome });
      return document.session.send('DOM.setFileInputFiles', { objectId, files });
    });
    return true;
  });
  if (isInput) return;

  await op.until(() => tab.chooser, CHOOSER_MS);
  const { session, backendNodeId, multiple } = tab.chooser ?? {};
  tab.chooser = undefined;
  const refuse = (code: string, why: string, next: string) =>
    new ActionError(code, {
      message: `${nameOf(target)} was clicked, but ${why}.`,
      changed: 'unknown',
      next,
    });
  if (!session || !backendNodeId) {
    throw refuse(
      'no_file_chooser',
      'it opened no file input',
      'Pick a file input, or the control that opens one.',
    );
  }
  if (files.length > 1 && !multiple)
    throw refuse('invalid_value', 'it takes only one file', 'Give one path.');
  op.outcome = outcome;
  await session.send('DOM.setFileInputFiles', { backendNodeId, files });
}
