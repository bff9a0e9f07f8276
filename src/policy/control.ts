import { EventEmitter } from 'node:events';

/** Who has the machine: the agents, nobody (paused), or the person (a takeover of the browser and desktop). */
export class Control extends EventEmitter<{ change: [] }> {
  #paused: boolean;
  #takeoverSince: number | undefined;
  readonly #savePaused: (paused: boolean) => void;

  constructor(paused: boolean, savePaused: (paused: boolean) => void) {
    super();
    this.setMaxListeners(0);
    this.#paused = paused;
    this.#savePaused = savePaused;
  }

  get paused(): boolean {
    return this.#paused;
  }

  get takeoverSince(): number | undefined {
    return this.#takeoverSince;
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.emit('change');
    // Last, so that a full disk cannot keep Stop from stopping.
    this.#savePaused(paused);
  }

  /** It lasts until `handBack`, not until the viewer leaves: a phone drops its connection to show a code. */
  takeOver(): void {
    this.#takeoverSince ??= Date.now();
    this.emit('change');
  }

  handBack(): void {
    this.#takeoverSince = undefined;
    this.emit('change');
  }
}
