import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import type { Context } from '../../core/context.ts';
import { ActionError } from '../../core/errors.ts';
import { machineNameIn } from '../../core/settings/index.ts';
import { onFiles, pathTo } from './driver.ts';

const transfer = {
  src: pathTo('The file or folder'),
  dst: pathTo('Its new path, or a folder to put it in. Missing folders are created'),
  overwrite: z.boolean().default(false).describe('Replace what is already there'),
};

const reachOf = (context: Context) => ({
  paths: context.paths,
  signal: context.signal,
  progress: context.progress.bind(context),
});

export const filesMove = defineAction({
  group: 'files',
  name: 'move',
  description: 'Move or rename a file or folder, across file systems too.',
  input: z.object(transfer),
  effect: 'change',
  returns: "{ status: 'moved'; src: string; dst: string }",
  run: (input, context) =>
    onFiles(context, input.dst, async (files) => ({
      status: 'moved',
      ...(await files.movePath({ ...input, ...reachOf(context) })),
    })),
  audit: (input) => input,
});

export const filesCopy = defineAction({
  group: 'files',
  name: 'copy',
  description: 'Copy a file or folder, with its modes and times. With `overwrite`, folders merge.',
  input: z.object({
    ...transfer,
    to_machine: z.string().optional().describe('The machine that `dst` is on. Default: the same one'),
  }),
  effect: 'change',
  returns: "{ status: 'copied'; src: string; dst: string; files: number; bytes: number; skipped?: number }",
  run: ({ to_machine, ...input }, context) =>
    onFiles(context, input.dst, async (files) => {
      const here = machineNameIn(context.config);
      if (to_machine && to_machine.toLowerCase() !== here.toLowerCase()) {
        const next = `The only machine is ${here}. Leave to_machine out to copy within it.`;
        throw new ActionError('unknown_machine', { message: `No machine is called ${to_machine}.`, next });
      }
      const { skipped, ...copied } = await files.copyPath({ ...input, ...reachOf(context) });
      const leftOut = skipped.length > 0 && { skipped: skipped.length, first_skipped: skipped.slice(0, 3) };
      return { status: 'copied', ...copied, ...leftOut };
    }),
  audit: (input) => input,
});
