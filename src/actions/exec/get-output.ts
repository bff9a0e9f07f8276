import * as z from 'zod';
import { defineAction } from '../../core/action.ts';
import type { Output } from '../../drivers/process/child.ts';
import { findJob, processId } from './jobs.ts';
import { REPORT_TYPE, renderReport, reportOn } from './report.ts';
import { cappedWait, patternOf, waitFor } from './waiting.ts';

const positionIn = (output: Output, offset = 0) => (offset < 0 ? Math.max(0, output.size + offset) : offset);

const viewOf = (output: Output, offset: number | undefined) =>
  ({ from: positionIn(output, offset), shape: offset === undefined ? 'ends' : 'page' }) as const;

export const execGetOutput = defineAction({
  group: 'exec',
  name: 'get_output',
  description: "Read a process's output, while it runs or afterwards. Reading consumes nothing.",
  input: z.object({
    process_id: processId,
    wait: z.boolean().default(false).describe('Wait for it to exit'),
    wait_for: waitFor,
    timeout: z.number().min(0).default(30).describe('Seconds to wait at most. The process carries on'),
    offset: z
      .int()
      .optional()
      .describe('The byte of stdout to read from; negative counts from the end. Default: its head and tail'),
    stderr_offset: z.int().optional().describe('The same for stderr'),
  }),
  effect: 'read',
  returns: `{ process_id: string; ${REPORT_TYPE} }`,
  async run({ process_id, wait, wait_for, timeout, offset, stderr_offset }, context) {
    const job = await findJob(context, process_id);
    const { stdout, stderr } = job.child;
    const pattern = await patternOf(wait_for);
    const stdoutFrom = positionIn(stdout, offset);
    const match = pattern && {
      pattern,
      stdoutFrom: () => stdoutFrom,
      stderrFrom: positionIn(stderr, stderr_offset),
    };
    const ms = wait || pattern ? cappedWait(timeout * 1000, context.caller.via) : 0;
    const matched = await job.wait({ ms, signal: context.signal, match });
    const views = { stdout: viewOf(stdout, offset), stderr: viewOf(stderr, stderr_offset) };
    return { process_id, ...reportOn(job, context.maxChars, { ...views, matched: pattern && matched }) };
  },
  render: renderReport,
  audit: ({ process_id }) => ({ process_id }),
});
