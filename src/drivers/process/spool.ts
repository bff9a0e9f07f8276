import { closeSync, constants, openSync, readSync, rmSync, writeSync } from 'node:fs';
import type { Output } from './child.ts';

const MEMORY_BYTES = 16 * 1024;

/**
 * A stream's bytes: in memory while they are few, then in a file of at most `capBytes`. The file's first
 * half keeps the start for good, and its second half is a ring that keeps the end. Writes are synchronous:
 * they are small, land in the page cache, and hold a flood to the pace at which it can be stored.
 */
export class Spool implements Output {
  size = 0;
  readonly #path: string;
  readonly #half: number;
  #memory: Buffer | undefined = Buffer.alloc(0);
  #fd: number | undefined;
  /** Where storing stopped, if the disk failed. */
  #failedAt: number | undefined;

  constructor(path: string, capBytes: number) {
    this.#path = path;
    this.#half = Math.floor(capBytes / 2);
  }

  get settled(): number {
    return this.size;
  }

  get keptBytes(): number {
    return Math.min(this.size, 2 * this.#half);
  }

  get dropped(): { from: number; to: number } {
    if (this.#failedAt !== undefined) return { from: Math.min(this.#failedAt, this.#half), to: this.size };
    return { from: this.#half, to: Math.max(this.#half, this.size - this.#half) };
  }

  append(bytes: Buffer): void {
    if (this.#memory && this.size + bytes.length <= MEMORY_BYTES) {
      this.#memory = Buffer.concat([this.#memory, bytes]);
    } else if (this.#failedAt === undefined) {
      try {
        if (this.#memory) this.#transfer(writeSync, this.#memory, 0);
        this.#memory = undefined;
        this.#transfer(writeSync, bytes, this.size);
      } catch {
        // A full disk must not stop the program or the host. Readers are told what was dropped.
        this.#failedAt = this.size;
      }
    }
    this.size += bytes.length;
  }

  read(from: number, to: number): Buffer {
    if (this.#memory) return this.#memory.subarray(from, to);
    const bytes = Buffer.alloc(to - from);
    const wasOpen = this.#fd !== undefined;
    this.#transfer(readSync, bytes, from);
    if (!wasOpen) this.rest();
    return bytes;
  }

  /** Lets go of the file until it is next needed. */
  rest(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  remove(): void {
    this.rest();
    rmSync(this.#path, { force: true });
  }

  #transfer(
    move: (fd: number, bytes: Buffer, start: number, length: number, position: number) => number,
    bytes: Buffer,
    offset: number,
  ): void {
    const half = this.#half;
    this.#fd ??= openSync(this.#path, constants.O_RDWR | constants.O_CREAT, 0o600);
    for (let done = 0; done < bytes.length; ) {
      const at = offset + done;
      const position = at < half ? at : half + (at % half);
      const moved = move(this.#fd, bytes, done, Math.min(bytes.length - done, 2 * half - position), position);
      if (moved === 0) return;
      done += moved;
    }
  }
}
