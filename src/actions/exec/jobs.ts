import * as z from 'zod';
import type { Context } from '../../core/context.ts';
import { defineService } from '../../core/service.ts';
import type { Job } from '../../drivers/process/job.ts';

export const jobTable = defineService(async ({ folders }) => {
  const { JobTable } = await import('../../drivers/process/job-table.ts');
  return new JobTable(folders.scratch);
});

export const processId = z.string().min(1).describe('The id that `run` returned');

export async function findJob(context: Context, id: string): Promise<Job> {
  return (await context.use(jobTable)).get(context.caller.credential, id);
}
