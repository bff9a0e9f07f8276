import { afterEach, expect, test, vi } from 'vitest';
import { limits } from '../core/limits.ts';
import { Inbox } from './inbox.ts';

afterEach(() => vi.useRealTimers());

const ask = (inbox, id) =>
  inbox
    .ask(
      { kind: 'question', message: '?' },
      { id, caller: { credential: 'me' }, signal: new AbortController().signal },
    )
    .catch(({ code }) => code);

test('no answer means no, and only so many may wait', async () => {
  vi.useFakeTimers();
  const inbox = new Inbox();
  const asked = Array.from({ length: limits.waitingRequests }, (_, id) => ask(inbox, String(id)));
  expect(await ask(inbox, 'one more')).toBe('too_many_requests');
  await vi.advanceTimersByTimeAsync(15 * 60_000);
  expect(new Set(await Promise.all(asked))).toEqual(new Set(['no_answer']));
  expect(inbox.list()).toEqual([]);
});

test('a request from before the machine slept cannot be approved', () => {
  vi.useFakeTimers();
  const inbox = new Inbox();
  ask(inbox, 'a');
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  expect(() => inbox.answer('a', { yes: true })).toThrow('Nothing waits');
});
