import { ActionError } from '../../core/errors.ts';
import type { PersonInput } from '../../core/live.ts';
import type { Hands } from './source.ts';

const MAX_WAITING = 10_000;

/** One viewer's input to one source, in order. Moves and wheel turns that have to wait are joined. */
export class InputQueue {
  private waiting: PersonInput[] = [];
  private isRunning = false;
  private stop = new AbortController();

  constructor(
    private readonly hands: Hands,
    private readonly onError: (error: unknown) => void,
  ) {}

  push(input: PersonInput): void {
    const last = this.waiting.at(-1);
    if (last?.type === 'move' && input.type === 'move') Object.assign(last, input);
    else if (last?.type === 'wheel' && input.type === 'wheel' && last.touch === input.touch)
      Object.assign(last, input, { dx: last.dx + input.dx, dy: last.dy + input.dy });
    else this.waiting.push(input);
    if (this.waiting.length > MAX_WAITING) {
      this.cancel();
      const message = `${MAX_WAITING} inputs were waiting for an application that does not answer, and were dropped.`;
      this.onError(new ActionError('limit_exceeded', { message }));
    }
    void this.run();
  }

  /** Drops what waits, stops what runs, and lets go. */
  cancel(): void {
    this.waiting = [];
    this.stop.abort();
    this.stop = new AbortController();
    this.hands.release().catch(this.onError);
  }

  private async run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    for (let input = this.waiting.shift(); input; input = this.waiting.shift()) {
      const { signal } = this.stop;
      const sent = input.type === 'release' ? this.hands.release() : this.hands.send(input, signal);
      await sent.catch((error) => signal.aborted || this.onError(error));
    }
    this.isRunning = false;
  }
}
