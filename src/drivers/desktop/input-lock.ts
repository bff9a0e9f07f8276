interface Waiter {
  agent: string;
  admit(): void;
}

/** One pointer and one keyboard: inputs run one at a time, in the order they came. */
export class InputLock {
  private readonly waiting: Waiter[] = [];
  private busy = false;
  private reservedFor: string | undefined;

  async run<T>(agent: string, signal: AbortSignal, input: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const leave = () => {
        this.waiting.splice(this.waiting.indexOf(waiter), 1);
        reject(signal.reason);
      };
      const waiter = {
        agent,
        admit() {
          signal.removeEventListener('abort', leave);
          resolve();
        },
      };
      signal.addEventListener('abort', leave, { once: true });
      this.waiting.push(waiter);
      this.admitNext();
    });
    try {
      return await input();
    } finally {
      this.busy = false;
      this.admitNext();
    }
  }

  /** Keeps everyone else waiting between this agent's calls, until it is called with no agent. */
  reserve(agent?: string): void {
    this.reservedFor = agent;
    this.admitNext();
  }

  private admitNext(): void {
    const index = this.waiting.findIndex(({ agent }) => agent === (this.reservedFor ?? agent));
    if (this.busy || index < 0) return;
    this.busy = true;
    this.waiting.splice(index, 1)[0]?.admit();
  }
}
