import { signal } from '@preact/signals';
import type { ConsoleMethods } from '../../src/surfaces/console-api/messages.ts';
import { call } from './socket.ts';

/** What last went wrong, shown until it is dismissed or something else succeeds. */
export const problem = signal<string | undefined>(undefined);

/** Waits for something that the person asked for, and tells them if it fails. Resolves to whether it worked. */
export async function attempt(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    problem.value = undefined;
    return true;
  } catch (error) {
    problem.value = (error as Error).message;
    return false;
  }
}

export function act<Method extends keyof ConsoleMethods>(
  method: Method,
  params: Parameters<ConsoleMethods[Method]>[0],
): Promise<boolean> {
  return attempt(call(method, params));
}
