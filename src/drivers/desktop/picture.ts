import sharp from 'sharp';
import type { Frame } from './driver.ts';
import type { Size } from './geometry.ts';
import { releaseMemoryWhenIdle } from './idle-memory.ts';

// No frame is ever encoded twice.
sharp.cache(false);
// On glibc the default is one thread, to save memory. A second takes a fifth off the time.
sharp.concurrency(Math.max(2, sharp.concurrency()));

export type Encoding = { format: 'png' } | { format: 'jpeg'; quality: number };

export function encode({ pixels, width, height }: Frame, size: Size, encoding: Encoding): Promise<Buffer> {
  releaseMemoryWhenIdle();
  const picture = sharp(pixels, { raw: { width, height, channels: 3 } }).resize(size.width, size.height, {
    fit: 'fill',
  });
  // Optimised tables would save 2% of the bytes, for two thirds more time.
  return (
    encoding.format === 'png'
      ? picture.png()
      : picture.jpeg({ quality: encoding.quality, optimiseCoding: false })
  ).toBuffer();
}
