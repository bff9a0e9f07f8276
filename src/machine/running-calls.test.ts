import { afterEach, expect, test, vi } from 'vitest';
import { limits } from '../core/limits.ts';
import { RunningCalls } from './running-calls.ts';

afterEach(() => vi.useRealTimers());

test('calls are limited per credential, and one that hangs ends at the deadline', async () => {
  vi.useFakeTimers();
  const running = new RunningCalls();
  const hang = (credential) =>
    running.track(credential, new AbortController(), () => new Promise(() => {})).catch(({ code }) => code);
  const calls = [...Array.from({ length: limits.runningCalls }, () => hang('me')), hang('you')];
  expect(await hang('me')).toBe('too_many_calls');

  await vi.advanceTimersByTimeAsync(limits.deadlineMs);
  expect(new Set(await Promise.all(calls))).toEqual(new Set(['timeout']));
  expect(running.isEmpty).toBe(true);
});
