import type { Stats } from 'node:fs';
import { constants, type FileHandle, open, stat } from 'node:fs/promises';
import { ActionError } from '../../core/errors.ts';
import { ifMissing, notFound } from './errors.ts';

const PROBE_BYTES = 64 * 1024;
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY;

export function requireRegular(stats: Stats, path: string): void {
  if (stats.isFile()) return;
  throw new ActionError(
    'not_a_file',
    stats.isDirectory()
      ? { message: `This is a folder, not a file: ${path}`, next: 'Name a file in it; list shows them.' }
      : { message: `This is a device, pipe or socket: ${path}`, next: 'Use a command for it.' },
  );
}

async function statRegular(path: string): Promise<Stats> {
  const stats = await stat(path).catch(ifMissing);
  if (!stats) throw notFound(`File not found: ${path}`);
  requireRegular(stats, path);
  return stats;
}

export interface OpenFile {
  stats: Stats;
  size: number;
  /** Fewer bytes only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
}

async function readFully(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const { bytesRead } = await handle.read(bytes, filled, length - filled, position + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

/** A file that the kernel makes up as it is read, as in /proc, states no size. */
async function readUnsized(handle: FileHandle): Promise<Buffer> {
  const chunks: Buffer[] = [];
  do chunks.push(await readFully(handle, chunks.length * PROBE_BYTES, PROBE_BYTES));
  while (chunks.at(-1)?.length === PROBE_BYTES && chunks.length < 256);
  return Buffer.concat(chunks);
}

/** Looks before it opens, since opening a pipe or a device can hang or set something off. */
export async function withRegularFile<T>(path: string, use: (file: OpenFile) => Promise<T>): Promise<T> {
  const stats = await statRegular(path);
  const handle = await open(path, READ_FLAGS);
  try {
    const whole = stats.size <= PROBE_BYTES && stats.blocks === 0 ? await readUnsized(handle) : undefined;
    const size = whole?.length ?? stats.size;
    const read = async (position: number, length: number) =>
      whole?.subarray(position, position + length) ??
      readFully(handle, position, Math.max(0, Math.min(length, size - position)));
    return await use({ stats, size, read });
  } finally {
    // Nothing was written, so the answer need not wait for this.
    handle.close().catch(() => {});
  }
}
