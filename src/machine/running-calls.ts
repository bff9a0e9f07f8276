import { ActionError } from '../core/errors.ts';
import { limits } from '../core/limits.ts';

/** The reason with which a call is aborted. Nobody knows how far it had got. */
export const interruption = (code: string, message: string) =>
  new ActionError(code, { message, changed: 'unknown', next: 'Check what it did before you try again.' });

/** The calls in flight, by credential, so that they can be counted and ended. */
export class RunningCalls {
  readonly #byCredential = new Map<string, Set<AbortController>>();

  get isEmpty(): boolean {
    return this.#byCredential.size === 0;
  }

  /** Runs the work under the deadline, and gives up on it the moment that it is aborted. */
  async track<T>(credential: string, controller: AbortController, work: () => Promise<T>): Promise<T> {
    const { signal } = controller;
    const calls = this.#byCredential.get(credential) ?? new Set();
    if (calls.size >= limits.runningCalls) {
      throw new ActionError('too_many_calls', {
        message: `This credential already has ${limits.runningCalls} calls running, which is the limit.`,
        next: 'Wait for some to finish.',
      });
    }
    this.#byCredential.set(credential, calls.add(controller));
    const deadline = setTimeout(
      () =>
        controller.abort(interruption('timeout', `The call ran past ${limits.deadlineMs / 60_000} minutes.`)),
      limits.deadlineMs,
    );
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason), { once: true });
        work().then(resolve, reject);
      });
    } finally {
      clearTimeout(deadline);
      calls.delete(controller);
      if (calls.size === 0) this.#byCredential.delete(credential);
    }
  }

  abort(credential: string, reason: ActionError): void {
    for (const controller of this.#byCredential.get(credential) ?? []) controller.abort(reason);
  }

  abortAll(reason: ActionError): void {
    for (const credential of this.#byCredential.keys()) this.abort(credential, reason);
  }
}
