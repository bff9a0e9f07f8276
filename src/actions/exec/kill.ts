import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { findJob, processId } from './jobs.ts';

export const execKill = defineAction({
  group: 'exec',
  name: 'kill',
  description: 'End a process and all that it started, even if the process itself has already exited.',
  hint: 'ends its whole tree',
  input: z.object({ process_id: processId }),
  effect: 'change',
  returns: "{ status: 'killed' | 'already exited'; exit_code: number }",
  async run({ process_id }, context) {
    const job = await findJob(context, process_id);
    const { found, survivors } = await job.kill();
    if (survivors.length > 0) {
      throw new ActionError('kill_failed', {
        message: `Still running: pid ${survivors.join(', ')}. They run as another user, or are stuck in the kernel.`,
        next: "End them with that user's rights, or try again later.",
        changed: true,
        details: { survivors },
      });
    }
    const { exitCode: exit_code } = job;
    return found ? { status: 'killed', process_id, exit_code } : { status: 'already exited', exit_code };
  },
  audit: ({ process_id }) => ({ process_id }),
});
