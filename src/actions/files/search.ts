import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { text } from '../../core/content.ts';
import type { Match } from '../../drivers/files/search.ts';
import { NOTE_CHARS } from '../listing.ts';
import { onFiles } from './driver.ts';

const argument = z
  .string()
  .max(10_000)
  .refine((value) => !value.includes('\0'), 'must not hold a NUL character');

/** A match as the model sees it, under its file's name unless the match before it has given that. */
function lineOf({ path, line, text }: Match, previous: Match | undefined): string {
  const heading = path === previous?.path ? '' : `${/\p{Cc}/u.test(path) ? JSON.stringify(path) : path}\n`;
  return `${heading}${line}:${text}`;
}

export const filesSearch = defineAction({
  group: 'files',
  name: 'search',
  description: 'Find lines that match a regular expression, in a file or under a folder.',
  hint: 'regex in contents',
  input: z.object({
    path: z.string().default('.').describe('The folder or file'),
    pattern: argument.min(1).describe('A regular expression, as ripgrep takes it'),
    glob: argument.optional().describe('Only files that match, such as `*.ts`; or with `!`, that do not'),
    literal: z.boolean().default(false).describe('Take `pattern` as plain text'),
    ignore_case: z.boolean().default(false).describe('Match either letter case'),
    ignored: z.boolean().default(false).describe('Also search `.git`, and what `.gitignore` names'),
    offset: z.int().min(0).default(0).describe('How many matches to skip'),
    limit: z.int().min(0).default(0).describe('How many matches. 0: as many as fit'),
  }),
  effect: 'read',
  returns: '{ matches: { path: string; line: number; text: string }[]; total: number }',
  run: ({ path, ignore_case, offset, limit, ...request }, context) =>
    onFiles(context, path, async (files) => {
      const { paths, signal } = context;
      const target = paths.resolve(path || '.');
      const found = await files.searchFiles(target, { ...request, ignoreCase: ignore_case, paths, signal });
      const page = found.matches.slice(offset, limit ? offset + limit : undefined);
      let room = context.maxChars - NOTE_CHARS;
      const over = page.findIndex((match, index) => {
        room -= lineOf(match, page[index - 1]).length + 1;
        return room < 0 && index > 0;
      });
      return {
        matches: over < 0 ? page : page.slice(0, over),
        total: found.matches.length,
        complete: found.isComplete,
        unreadable: found.problems,
      };
    }),
  render({ matches, total, complete, unreadable }, { offset, ignored }) {
    const next = offset + matches.length;
    const notes = [
      total === 0 &&
        `No matches.${ignored ? '' : ' Files that git ignores are searched only with ignored=true.'}`,
      total > 0 && matches.length === 0 && `There are only ${total} matches.`,
      complete && next < total && `${total - next} more matches. Go on with offset=${next}.`,
      !complete && `Stopped at ${total} matches. Narrow the pattern, path or glob.`,
      unreadable.length > 0 &&
        `${unreadable.length} could not be read, such as ${unreadable[0]?.slice(-120)}`,
    ];
    const lines = matches.map((match, index) => lineOf(match, matches[index - 1]));
    return [lines.join('\n'), notes.filter(Boolean).join(' ')].filter(Boolean).map(text);
  },
  audit: ({ path, glob }) => ({ path, glob }),
});
