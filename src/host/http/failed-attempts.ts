export const MAX_FAILURES = 20;
export const WINDOW_SECONDS = 60;
const MAX_ADDRESSES = 10_000;

/** Counts failed sign-ins per address. Only a failure is ever counted or slowed, so a valid token always works. */
export class FailedAttempts {
  readonly #counts = new Map<string, number>();
  #windowEndsAt = 0;

  /** Records a failure, and tells whether the address is now over the limit. */
  record(address: string): boolean {
    if (Date.now() >= this.#windowEndsAt) {
      this.#counts.clear();
      this.#windowEndsAt = Date.now() + WINDOW_SECONDS * 1000;
    }
    if (this.#counts.size >= MAX_ADDRESSES && !this.#counts.has(address)) return true;
    const count = (this.#counts.get(address) ?? 0) + 1;
    this.#counts.set(address, count);
    return count > MAX_FAILURES;
  }
}
