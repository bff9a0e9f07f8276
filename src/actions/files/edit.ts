import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { encodingName, onFiles, pathTo } from './driver.ts';

export const filesEdit = defineAction({
  group: 'files',
  name: 'edit',
  description: 'Replace text in a file, keeping its encoding, line endings and mode.',
  hint: 'old must be unique, unless all',
  input: z.object({
    path: pathTo('The file'),
    old: z.string().min(1).describe('The exact text to replace. Any line ending matches any other'),
    new: z.string().describe('What to put there'),
    all: z.boolean().default(false).describe('Replace every occurrence. Otherwise there must be only one'),
    encoding: encodingName,
  }),
  effect: 'change',
  returns: "{ status: 'edited' | 'unchanged'; path: string; replacements: number; line: number }",
  run: ({ path: given, encoding, ...replacement }, context) =>
    onFiles(context, given, async (files) => {
      const path = context.paths.resolve(given);
      const { isChanged, ...outcome } = await files.editFile(path, replacement, encoding, context.signal);
      return { status: isChanged ? 'edited' : 'unchanged', path, ...outcome };
    }),
  audit: ({ path }) => ({ path }),
});
