import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Context } from '../core/context.ts';
import { expandHome } from '../core/home-path.ts';

/** Keeps a screenshot in the audit folder, or else among the credential's outputs. Returns its path. */
export async function saveScreenshot(context: Context, bytes: Buffer, extension: string): Promise<string> {
  const { dir } = context.config.screenshot;
  const folder = dir ? resolve(expandHome(dir)) : context.outputFolder();
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `screenshot_${Date.now()}_${randomBytes(2).toString('hex')}.${extension}`);
  await writeFile(path, bytes, { mode: 0o600, flag: 'wx' });
  return path;
}
