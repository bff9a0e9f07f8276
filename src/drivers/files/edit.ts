import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { ActionError } from '../../core/errors.ts';
import { layoutOf, SAMPLE_BYTES } from './encoding.ts';
import { inTurn } from './locks.ts';
import { withRegularFile } from './regular-file.ts';
import { replaceFile } from './replace.ts';
import { EDIT_BYTES, type Replacement, splice, tooLarge } from './splice.ts';

/** Up to here a splice takes less time than a worker takes to start. */
const INLINE_BYTES = 1024 * 1024;

async function spliceAside(...job: Parameters<typeof splice>): Promise<ReturnType<typeof splice>> {
  if (job[0].length <= INLINE_BYTES) return splice(...job);
  const worker = new Worker(new URL('./splice.worker.js', import.meta.url), { workerData: job });
  const [{ result, refusal }] = await once(worker, 'message');
  if (refusal) throw new ActionError(refusal.code, refusal);
  return result;
}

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
      const { bytes, ...outcome } = await spliceAside(body, layout.encoding, replacement);
      if (body.equals(bytes)) return { ...outcome, isChanged: false };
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
      return { ...outcome, isChanged: true };
    }),
  );
