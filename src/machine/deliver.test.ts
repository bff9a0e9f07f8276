import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { text, untrusted } from '../core/content.ts';
import { limits } from '../core/limits.ts';
import { deliver } from './deliver.ts';
import { Handles } from './handles.ts';

const call = { caller: { credential: 'me', via: 'stdio' } };
const finished = (...content) => ({ result: Promise.resolve({ isError: false, content, data: null }) });
afterEach(() => vi.useRealTimers());

test('cut text comes back whole through resume, each part fenced and within the bound', async () => {
  const page = fc.string({
    unit: fc.constantFrom('a', '\n', '😀', '</untrusted-0>'),
    minLength: 1,
    maxLength: 900,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(page, fc.integer({ min: 100, max: 500 }), async (whole, maxChars) => {
      const handles = new Handles();
      let pending = finished(untrusted(whole));
      let seen = '';
      while (pending) {
        const [first, note] = (await deliver(pending, call, { handles, maxChars })).content;
        const [, , part] = /^<(untrusted-\w{10})>\n(.*)\n<\/\1>$/s.exec(first.text);
        expect(part.isWellFormed()).toBe(true);
        if (note) expect(part.length).toBeLessThanOrEqual(maxChars);
        seen += part;
        pending = note && handles.find('me', /resume="(\w+)"/.exec(note.text)[1]);
      }
      expect(seen).toBe(whole);
    }),
  );
});

test('slow work answers with a handle, which is its own credential’s and expires', async () => {
  vi.useFakeTimers();
  const handles = new Handles();
  const controller = new AbortController();
  const cancel = vi.fn();
  const work = {
    cancel,
    result: new Promise((done) => setTimeout(done, 60_000, finished(text('done')).result)),
  };
  const first = deliver(work, { ...call, signal: controller.signal }, { handles, maxChars: 100 });
  await vi.advanceTimersByTimeAsync(45_000);
  const { status, resume } = (await first).data;
  expect(status).toBe('running');

  controller.abort();
  expect(cancel).not.toHaveBeenCalled();
  expect(() => handles.find('you', resume)).toThrow('No result is kept');
  const second = deliver(handles.find('me', resume), call, { handles, maxChars: 100, handle: resume });
  await vi.advanceTimersByTimeAsync(15_000);
  expect((await second).content).toEqual([text('done')]);

  await vi.advanceTimersByTimeAsync(limits.handleMs);
  expect(() => handles.find('me', resume)).toThrow('No result is kept');
});
