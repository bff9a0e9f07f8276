import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { fitting, listed, renderListed } from '../listing.ts';
import { jobTable } from './jobs.ts';

export const execList = defineAction({
  group: 'exec',
  name: 'list',
  description: 'List your processes, running and finished, oldest first.',
  input: z.object({}),
  effect: 'read',
  returns:
    '{ process_id: string; command: string; args: string[]; running: boolean; exit_code: number | null; pid: number }[]',
  async run(_, context) {
    const jobs = (await context.use(jobTable)).list(context.caller.credential);
    // One long script must not crowd out the rest.
    const longest = Math.floor(context.maxChars / 30);
    const brief = (word: string) => (word.length > longest ? `${word.slice(0, longest)}…` : word);
    const rows = jobs.map(({ id, given, running, exitCode, child }) => ({
      process_id: id,
      command: brief(given.command),
      args: given.args.map(brief),
      running,
      exit_code: exitCode,
      pid: child.pid,
    }));
    const byInterest = rows.toReversed().sort((a, b) => Number(b.running) - Number(a.running));
    const shown = new Set(fitting(byInterest, context.maxChars));
    const missing = rows.length - shown.size;
    return listed(
      rows.filter((row) => shown.has(row)),
      missing > 0 ? `${missing} older processes are left out. Raise max_chars to see them.` : undefined,
    );
  },
  render: renderListed,
});
