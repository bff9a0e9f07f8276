import { closeSync, openSync, readFileSync, type Stats, statSync } from 'node:fs';
import { constants, type FileHandle, open } from 'node:fs/promises';
import { ActionError } from '../../core/errors.ts';
import { ifMissing, notFound } from './errors.ts';

const SMALL_BYTES = 64 * 1024;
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

function statRegular(path: string): Stats {
  try {
    const stats = statSync(path);
    requireRegular(stats, path);
    return stats;
  } catch (error) {
    ifMissing(error);
    throw notFound(`File not found: ${path}`);
  }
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
  do chunks.push(await readFully(handle, chunks.length * SMALL_BYTES, SMALL_BYTES));
  while (chunks.at(-1)?.length === SMALL_BYTES && chunks.length < 256);
  return Buffer.concat(chunks);
}

/** Four trips to the thread pool would take ten times as long as the reading. */
function readSmall(path: string): Buffer {
  const fd = openSync(path, READ_FLAGS);
  try {
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}

const inMemory = (stats: Stats, bytes: Buffer): OpenFile => ({
  stats,
  size: bytes.length,
  read: async (position, length) => bytes.subarray(position, position + length),
});

/** Looks before it opens, since opening a pipe or a device can hang or set something off. */
export async function withRegularFile<T>(path: string, use: (file: OpenFile) => Promise<T>): Promise<T> {
  const stats = statRegular(path);
  const { size, blocks } = stats;
  // A file with no blocks may be made up by the kernel or fetched from a cloud, either of which can be slow.
  if (size <= SMALL_BYTES && blocks > 0) return use(inMemory(stats, readSmall(path)));
  await using handle = await open(path, READ_FLAGS);
  if (size <= SMALL_BYTES) return await use(inMemory(stats, await readUnsized(handle)));
  const read = (position: number, length: number) =>
    readFully(handle, position, Math.max(0, Math.min(length, size - position)));
  return await use({ stats, size, read });
}
