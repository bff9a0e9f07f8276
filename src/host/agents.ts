import { EventEmitter } from 'node:events';
import type { Caller } from '../core/caller.ts';

/** An HTTP client may leave without a word, so one counts as gone once it has been quiet for this long. */
const QUIET_MS = 30 * 60_000;

const FRESH_MS = 5000;

/** The MCP clients that are connected. */
export class Agents extends EventEmitter<{ change: [] }> {
  /** Least recently active first. */
  readonly #seen = new Map<string, { caller: Caller; at: number }>();

  saw(caller: Caller): void {
    const latest = this.list()[0];
    // Each change sends the whole state to every console, so a busy agent is not news on every call.
    if (latest?.caller.agent === caller.agent && Date.now() - latest.at < FRESH_MS) return;
    this.#seen.delete(caller.agent);
    this.#seen.set(caller.agent, { caller, at: Date.now() });
    this.emit('change');
  }

  drop(isGone: (caller: Caller, at: number) => boolean): void {
    const before = this.#seen.size;
    for (const [agent, { caller, at }] of this.#seen) if (isGone(caller, at)) this.#seen.delete(agent);
    if (this.#seen.size < before) this.emit('change');
  }

  dropQuiet(): void {
    this.drop(({ via }, at) => via === 'http' && Date.now() - at > QUIET_MS);
  }

  /** Most recently active first. */
  list(): { caller: Caller; at: number }[] {
    return [...this.#seen.values()].reverse();
  }
}
