import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { json, text } from '../../core/content.ts';
import type { Lines } from '../../drivers/files/lines.ts';
import { NOTE_CHARS } from '../listing.ts';
import { encodingName, onFiles, pathTo, pictureAt } from './driver.ts';

function whatIsLeft({ offset, lines, total_lines, bytes_left, cut_at_byte }: Lines): string | undefined {
  if (cut_at_byte) return `This line is too long to return. Read on with read offset=${cut_at_byte}.`;
  if (lines === 0) return total_lines ? `The file has only ${total_lines} lines.` : 'The file is empty.';
  if (bytes_left === 0) return undefined;
  const rest = total_lines ? ` of ${total_lines}` : `, with ${bytes_left} bytes to go`;
  const shown =
    offset < 0 ? `${lines} of the last ${-offset} lines` : `Lines ${offset + 1}-${offset + lines}${rest}`;
  return `${shown}. Read on with offset=${offset + lines}.`;
}

export const filesReadText = defineAction({
  group: 'files',
  name: 'read_text',
  description: 'Read a text file by lines, in any common encoding. An image file comes back as an image.',
  hint: 'by lines; negative offset: tail',
  input: z.object({
    path: pathTo('The file'),
    offset: z.int().default(0).describe('How many lines to skip. Negative: start that many before the end'),
    limit: z.int().min(0).default(0).describe('How many lines. 0: as many as fit'),
    encoding: encodingName,
  }),
  effect: 'read',
  returns:
    '{ path: string; text: string; lines: number; total_lines?: number; bytes_left: number; image?: Image }',
  run: ({ path: given, ...request }, context) =>
    onFiles(context, given, async (files) => {
      const path = context.paths.resolve(given);
      const chars = context.maxChars - NOTE_CHARS;
      const content =
        (await pictureAt(path, context)) ??
        (await files.readLines(path, { ...request, chars, signal: context.signal }));
      return { path, ...content };
    }),
  render(result, input) {
    if ('image' in result) {
      const { image, ...facts } = result;
      return [json(facts), image];
    }
    const isGuess = result.encoding === 'windows-1252' && !input.encoding;
    const guess = isGuess && 'Not UTF-8, so read as windows-1252. If it looks wrong, pass encoding.';
    const note = [whatIsLeft(result), guess].filter(Boolean).join(' ');
    return [result.text, note && `[${note}]`].filter(Boolean).map(text);
  },
  audit: ({ path }) => ({ path }),
});
