import sharp from 'sharp';
import { type ImageBlock, image } from '../../core/content.ts';
import type { Config } from '../../core/settings/index.ts';
import { withRegularFile } from './regular-file.ts';

const PICTURE_BYTES = 128 * 1024 * 1024;

export interface Picture {
  size: number;
  width: number;
  height: number;
  image: ImageBlock;
}

/**
 * An image file, upright and sized like a screenshot. Nothing if it does not decode: a model's API refuses a
 * whole conversation over one broken image.
 */
export async function readPicture(
  path: string,
  settings: Config['screenshot'],
): Promise<Picture | undefined> {
  // From bytes, because sharp's cache would go on serving a path after its file had changed.
  const file = await withRegularFile(path, async ({ size, read }) =>
    size <= PICTURE_BYTES ? read(0, size) : undefined,
  );
  if (!file) return undefined;
  try {
    const source = sharp(file, { failOn: 'error' });
    const { format, autoOrient, hasAlpha } = await source.metadata();
    if (format === 'svg') return undefined;
    const sized = source
      .autoOrient()
      .resize(settings.max_width, settings.max_height, { fit: 'inside', withoutEnlargement: true });
    const isLossless = hasAlpha || format === 'png' || format === 'gif';
    const bytes = await (isLossless ? sized.png() : sized.jpeg({ quality: settings.quality })).toBuffer();
    return { size: file.length, ...autoOrient, image: image(bytes, isLossless ? 'image/png' : 'image/jpeg') };
  } catch {
    return undefined;
  }
}
