import { stat } from 'node:fs/promises';
import { ActionError } from '../../core/errors.ts';
import { guessEncoding, layoutOf, SAMPLE_BYTES } from './encoding.ts';
import { inTurn } from './locks.ts';
import { withRegularFile } from './regular-file.ts';
import { replaceFile } from './replace.ts';
import { type Replacement, splice } from './splice.ts';

const EDIT_BYTES = 64 * 1024 * 1024;

function requireSmall(bytes: number): void {
  if (bytes <= EDIT_BYTES) return;
  const message = `An edit takes a file of at most 64 MiB, and this one has ${bytes} bytes.`;
  throw new ActionError('too_large', { message, next: 'Use a command such as sed.' });
}

export const editFile = (
  path: string,
  replacement: Replacement,
  named: string | undefined,
  signal: AbortSignal,
) =>
  inTurn([path], () =>
    withRegularFile(path, async ({ stats, size, read }) => {
      requireSmall(size);
      const before = await read(0, size);
      const layout = layoutOf(before.subarray(0, SAMPLE_BYTES), path, named);
      const body = before.subarray(layout.bomBytes);
      const { bytes, ...outcome } = splice(body, layout.encoding ?? guessEncoding(body), replacement);
      const after = Buffer.concat([before.subarray(0, layout.bomBytes), bytes]);
      await replaceFile(path, after, stats, async () => {
        signal.throwIfAborted();
        const now = await stat(path);
        if (now.ino === stats.ino && now.size === stats.size && now.mtimeMs === stats.mtimeMs) return;
        throw new ActionError('file_changed', {
          message: `Another program changed this file during the edit: ${path}`,
          next: 'Read it again, then repeat the edit.',
        });
      });
      return outcome;
    }),
  );
