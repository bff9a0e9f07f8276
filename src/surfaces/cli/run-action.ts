import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { OWNER } from '../../core/caller.ts';
import type { ImageBlock } from '../../core/content.ts';
import type { Folders } from '../../core/service.ts';
import { openFolders } from '../../host/folders.ts';
import { askOnce, reachHost } from '../control/client.ts';
import { print, printable, printJson } from './terminal.ts';

/** EX_TEMPFAIL, for a call that still waits for the person: `a && b` must not go on as if it had run. */
const TRY_AGAIN_LATER = 75;

function saveImage(folders: Folders, { data, mimeType }: ImageBlock, wanted: string | undefined): string {
  const folder = join(folders.outputs, OWNER);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const name = `image_${Date.now()}_${randomBytes(2).toString('hex')}.${mimeType.replace('image/', '')}`;
  const path = wanted === undefined ? join(folder, name) : resolve(wanted);
  writeFileSync(path, Buffer.from(data, 'base64'), { mode: 0o600 });
  return path;
}

function describeFailure({ error, next, code: _, changed, ...details }: Record<string, unknown>): string {
  const facts = Object.entries({ ...details, ...(changed ? { changed } : {}) }).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [`handspan: ${error}`, ...facts, next].filter(Boolean).join('\n');
}

/** `handspan GROUP ACTION …` */
export async function runAction(argv: string[]): Promise<void> {
  const folders = openFolders();
  const { isError, isUnfinished, content, data, json, output } = await askOnce(
    await reachHost(folders),
    'action',
    {
      argv,
    },
  );
  if (isError) process.exitCode = 1;
  if (isUnfinished) process.exitCode = TRY_AGAIN_LATER;
  if (json) printJson(data);
  else if (isError) console.error(printable(describeFailure(data as Record<string, unknown>)));

  for (const block of isError ? [] : content) {
    if (block.type === 'image') {
      const path = json && output === undefined ? undefined : saveImage(folders, block, output);
      if (!json) print(`Image saved to ${path}`);
    } else if (!json) {
      // A pipe gets the text as it is; only a terminal would act on it.
      console.log(process.stdout.isTTY ? printable(block.text) : block.text);
    }
  }
}
