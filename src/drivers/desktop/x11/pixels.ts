import type { Visual } from 'x11';
import type { Frame } from '../driver.ts';
import type { Size } from '../geometry.ts';

/** In place. Four BGRX pixels make three words of RGB: several times faster than going byte by byte. */
function packBgrx(data: Buffer, count: number): Uint8Array {
  const words = new DataView(data.buffer, data.byteOffset, data.length);

  let index = 0;
  for (let from = 0, to = 0; index + 4 <= count; index += 4, from += 16, to += 12) {
    const second = words.getInt32(from + 4, true);
    const third = words.getInt32(from + 8, true);
    words.setInt32(to, (words.getInt32(from, true) << 8) | ((second >> 16) & 0xff));
    words.setInt32(to + 4, (second << 16) | ((third >> 8) & 0xffff));
    words.setInt32(to + 8, (third << 24) | (words.getInt32(from + 12, true) & 0xffffff));
  }
  for (; index < count; index++) data.writeUIntBE(data.readUIntLE(index * 4, 3), index * 3, 3);
  return data.subarray(0, count * 3);
}

function packByMasks(data: Buffer, { width, height }: Size, bytes: number, masks: number[]): Uint8Array {
  const rowBytes = Math.ceil((width * bytes) / 4) * 4;
  const pixels = new Uint8Array(width * height * 3);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = data.readUIntLE(y * rowBytes + x * bytes, bytes);
      for (const mask of masks) pixels[to++] = Math.round(((pixel & mask) * 255) / mask);
    }
  }
  return pixels;
}

/** Converts the server's image, using it up. A fourth byte is padding, not alpha, so it must not reach the encoder. */
export function toFrame(data: Buffer, { width, height }: Size, bitsPerPixel: number, visual: Visual): Frame {
  const masks = [visual.red_mask, visual.green_mask, visual.blue_mask];
  const pixels =
    bitsPerPixel === 32 && visual.red_mask === 0xff0000
      ? packBgrx(data, width * height)
      : packByMasks(data, { width, height }, bitsPerPixel / 8, masks);
  return { width, height, pixels };
}
