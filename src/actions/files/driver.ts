import * as z from 'zod';
import type { Context } from '../../core/context.ts';
import { defineService } from '../../core/service.ts';
import type { Picture } from '../../drivers/files/picture.ts';

export type Files = typeof import('../../drivers/files/index.ts');

const IMAGE_NAME = /\.(png|jpe?g|gif|webp|avif|tiff?)$/i;

const filesDriver = defineService(async () => ({
  ...(await import('../../drivers/files/index.ts')),
  close() {},
}));

export const pathTo = (description: string) => z.string().min(1).describe(description);

export const encodingName = z
  .string()
  .min(1)
  .optional()
  .describe('Needed only for a legacy encoding other than windows-1252, such as windows-1251');

/** Runs a job on the driver. A failed system call becomes an error about `subject`. */
export async function onFiles<T>(
  context: Context,
  subject: string,
  job: (files: Files) => Promise<T>,
): Promise<T> {
  const files = await context.use(filesDriver);
  try {
    return await job(files);
  } catch (error) {
    throw files.fileError(error, subject);
  }
}

export async function pictureAt(path: string, context: Context): Promise<Picture | undefined> {
  if (!IMAGE_NAME.test(path)) return undefined;
  const { readPicture } = await import('../../drivers/files/picture.ts');
  return readPicture(path, context.config.screenshot);
}
