import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy or the time is up, often at first. */
export async function until<T>(
  ask: () => T | Promise<T>,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<T> {
  const start = performance.now();
  for (;;) {
    const answer = await ask();
    const waitedMs = performance.now() - start;
    if (answer || waitedMs >= timeoutMs) return answer;
    await sleep(Math.min(100, 2 + waitedMs / 8), undefined, { signal });
  }
}
