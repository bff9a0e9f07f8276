import { stat } from 'node:fs/promises';
import { ActionError } from '../../core/errors.ts';
import { guessEncoding, layoutOf, SAMPLE_BYTES } from './encoding.ts';
import { inTurn } from './locks.ts';
import { withRegularFile } from './regular-file.ts';
import { replaceFile } from './replace.ts';
import { EDIT_BYTES, type Replacement, splice, tooLarge } from './splice.ts';

export const editFile = (
  path: string,
  replacement: Replacement,
  named: string | undefined,
  signal: AbortSignal,
) =>
  inTurn([path], () =>
    withRegularFile(path, async ({ stats, size, read }) => {
      if (size > EDIT_BYTES) throw tooLarge('The file is over 64 MiB');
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
