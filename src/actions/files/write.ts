import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { onFiles, pathTo } from './driver.ts';

/** Node's decoder skips what it does not understand, so what it made is encoded again and compared. */
function fromBase64(encoded: string): Buffer {
  const bytes = Buffer.from(encoded, 'base64');
  const canonical = bytes.toString('base64');
  if (canonical === encoded) return bytes;
  const compact = encoded.replace(/\s+/g, '');
  if ([canonical, canonical.replace(/={1,2}$/, ''), bytes.toString('base64url')].includes(compact))
    return bytes;
  throw new ActionError('invalid_base64', {
    message: 'content_base64 is not valid base64.',
    next: 'Encode it again, or pass text as content.',
  });
}

/** Some clients fill every unused parameter with an empty string. */
function bytesOf(content: string | undefined, base64: string | undefined): Buffer {
  if (base64 !== undefined && !content) return fromBase64(base64);
  if (content !== undefined && !base64) return Buffer.from(content);
  throw new ActionError('invalid_params', {
    message: `write takes content or content_base64${content ? ', not both' : ''}.`,
    next: 'Call write(path, content) for text, or write(path, content_base64) for bytes.',
  });
}

export const filesWrite = defineAction({
  group: 'files',
  name: 'write',
  description:
    'Create a file, or replace it atomically, keeping its mode and owner. A link is written through.',
  input: z.object({
    path: pathTo('The file'),
    content: z.string().optional().describe('Text, written as UTF-8'),
    content_base64: z.string().optional().describe('Bytes, instead of `content`'),
    make_dirs: z.boolean().default(true).describe('Create missing folders'),
  }),
  effect: 'change',
  returns: "{ status: 'written'; path: string; bytes: number }",
  run: ({ path: given, content, content_base64, make_dirs }, context) =>
    onFiles(context, given, async (files) => {
      if (given.endsWith('/')) {
        throw new ActionError('not_a_file', {
          message: `This names a folder: ${given}`,
          next: 'Add a file name.',
        });
      }
      const path = context.paths.resolve(given);
      const bytes = bytesOf(content, content_base64);
      await files.writeFile(path, bytes, make_dirs, context.signal);
      return { status: 'written', path, bytes: bytes.length };
    }),
  audit: ({ path }) => ({ path }),
});
