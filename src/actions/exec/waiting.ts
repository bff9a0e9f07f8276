import * as z from 'zod';
import { limits } from '../../core/limits.ts';
import type { Pattern } from '../../drivers/process/pattern.ts';

export const PATTERN_WAIT_MS = 30_000;

export const waitFor = z
  .string()
  .min(1)
  .max(1000)
  .optional()
  .describe('Return as soon as the output matches this regular expression, or holds it as plain text');

export async function patternOf(source: string | undefined): Promise<Pattern | undefined> {
  if (source === undefined) return undefined;
  return (await import('../../drivers/process/pattern.ts')).compilePattern(source);
}

/** A program can afford to wait as long as it asked. A model's call must answer before its client gives up. */
export const cappedWait = (ms: number, via: string): number =>
  Math.min(ms, via === 'script' || via === 'cli' ? limits.deadlineMs : limits.waitMs);
