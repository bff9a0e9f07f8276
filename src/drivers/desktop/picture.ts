import sharp from 'sharp';
import type { Frame } from './driver.ts';
import type { Size } from './geometry.ts';

export type Encoding = { format: 'png' } | { format: 'jpeg'; quality: number };

export function encode({ pixels, width, height }: Frame, size: Size, encoding: Encoding): Promise<Buffer> {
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
