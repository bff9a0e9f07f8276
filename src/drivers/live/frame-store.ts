import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Recorded pictures, one file for each call, named by the call's id. The oldest go when they grow too many. */
export class FrameStore {
  /** Bytes by id, in the order that they were recorded. */
  private readonly sizes: Promise<Map<number, number>>;
  private totalBytes = 0;

  constructor(private readonly folder: string) {
    this.sizes = this.scan();
  }

  async ids(): Promise<number[]> {
    return [...(await this.sizes).keys()];
  }

  async read(id: number): Promise<Buffer | undefined> {
    // It may go between being listed and being read.
    return (await this.sizes).has(id) ? readFile(this.pathOf(id)).catch(() => undefined) : undefined;
  }

  async add(id: number, jpeg: Buffer, maxBytes: number): Promise<void> {
    const sizes = await this.sizes;
    await writeFile(this.pathOf(id), jpeg, { mode: 0o600 });
    sizes.set(id, jpeg.length);
    this.totalBytes += jpeg.length;
    for (const [oldest, bytes] of sizes) {
      if (this.totalBytes <= maxBytes) break;
      sizes.delete(oldest);
      this.totalBytes -= bytes;
      await rm(this.pathOf(oldest), { force: true });
    }
  }

  private pathOf(id: number): string {
    return join(this.folder, `${id}.jpg`);
  }

  private async scan(): Promise<Map<number, number>> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const names = (await readdir(this.folder)).filter((name) => /^\d+\.jpg$/.test(name));
    const ids = names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
    const sizes = await Promise.all(ids.map(async (id) => [id, (await stat(this.pathOf(id))).size] as const));
    this.totalBytes = sizes.reduce((sum, [, bytes]) => sum + bytes, 0);
    return new Map(sizes);
  }
}
