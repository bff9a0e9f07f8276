import { type Block, json, text } from '../../core/content.ts';
import { excerpt } from '../../drivers/process/excerpt.ts';
import type { Job } from '../../drivers/process/job.ts';

/** Room for the result's other keys, and for the note about a cut. */
const FRAME_CHARS = 480;

export interface Report {
  running: boolean;
  exit_code: number | null;
  stdout: string;
  stderr: string;
  timed_out?: true;
  matched?: boolean;
  next_offset?: number;
  next_stderr_offset?: number;
  stdout_bytes?: number;
  stderr_bytes?: number;
}

export const REPORT_TYPE =
  'running: boolean; exit_code: number | null; stdout: string; stderr: string; matched?: boolean; next_offset?: number';

interface View {
  from: number;
  shape: 'page' | 'ends';
}

const WHOLE: View = { from: 0, shape: 'ends' };

/** The job's state and output within the bound. Each stream gets half, and whatever the other leaves. */
export function reportOn(
  job: Job,
  maxChars: number,
  { stdout = WHOLE, stderr = WHOLE, matched }: { stdout?: View; stderr?: View; matched?: boolean },
): Report {
  const { child, running } = job;
  const room = maxChars - FRAME_CHARS;
  const isComplete = !running;
  const errors = excerpt(child.stderr, {
    ...stderr,
    chars: Math.max(Math.floor(room / 2), room - 2 * (child.stdout.size - stdout.from) - 200),
    parameter: 'stderr_offset',
    isComplete,
  });
  const chars = room - JSON.stringify(errors.text).length;
  const output = excerpt(child.stdout, { ...stdout, chars, parameter: 'offset', isComplete });
  const follows = running || stdout.shape === 'page' || stderr.shape === 'page';
  // A screen that is still being drawn on has to be read again next time.
  const nextOffset = output.isCut ? output.next : Math.min(output.next, child.stdout.settled);
  return {
    running,
    exit_code: job.exitCode,
    stdout: output.text,
    stderr: errors.text,
    ...(job.timedOut && { timed_out: true }),
    ...(matched !== undefined && { matched }),
    ...((follows || output.isCut) && { next_offset: nextOffset }),
    ...(((follows && errors.next > 0) || errors.isCut) && { next_stderr_offset: errors.next }),
    ...(output.isCut && { stdout_bytes: child.stdout.size }),
    ...(errors.isCut && { stderr_bytes: child.stderr.size }),
  };
}

export function renderReport(result: Partial<Report> & { process_id: string }): Block[] {
  const rest = [
    result.stdout_bytes && `offset=${result.next_offset} (of ${result.stdout_bytes} bytes)`,
    result.stderr_bytes && `stderr_offset=${result.next_stderr_offset} (of ${result.stderr_bytes} bytes)`,
  ].filter(Boolean);
  if (rest.length === 0) return [json(result)];
  return [json(result), text(`Output was cut. Read on with get_output ${rest.join(' and ')}.`)];
}
