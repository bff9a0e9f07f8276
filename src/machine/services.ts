import type { Lifetime, Logger, Service, ServiceStart } from '../core/service.ts';

/** The services that calls have started, each at most once. */
export class Services {
  readonly #starting = new Map<Service<Lifetime>, Promise<Lifetime>>();
  readonly #running = new Map<Service<Lifetime>, Lifetime>();
  readonly #log: Logger;
  readonly #onStarted: () => void;

  constructor(log: Logger, onStarted: () => void) {
    this.#log = log;
    this.#onStarted = onStarted;
  }

  running<T extends Lifetime>(service: Service<T>): T | undefined {
    return this.#running.get(service) as T | undefined;
  }

  use<T extends Lifetime>(service: Service<T>, start: ServiceStart): Promise<T> {
    let started = this.#starting.get(service);
    if (!started) {
      started = service.start(start);
      this.#starting.set(service, started);
      started.then(
        (running) => {
          this.#running.set(service, running);
          this.#onStarted();
        },
        () => this.#starting.delete(service),
      );
    }
    return started as Promise<T>;
  }

  isBusy(): boolean {
    return [...this.#running.values()].some((service) => service.isBusy?.());
  }

  agentLeft(agent: string): Promise<void> {
    return this.#tellAll((service) => service.agentLeft?.(agent));
  }

  credentialEnded(credential: string): Promise<void> {
    return this.#tellAll((service) => service.credentialEnded?.(credential));
  }

  setPaused(paused: boolean): Promise<void> {
    return this.#tellAll((service) => service.setPaused?.(paused));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#starting.values());
    // Last started, first closed: a service may stand on one that started before it.
    for (const service of [...this.#running.values()].reverse()) await this.#tell(() => service.close());
  }

  async #tellAll(message: (service: Lifetime) => unknown): Promise<void> {
    await Promise.all([...this.#running.values()].map((service) => this.#tell(() => message(service))));
  }

  async #tell(message: () => unknown): Promise<void> {
    try {
      await message();
    } catch (err) {
      this.#log.error({ err }, 'A service failed to clean up');
    }
  }
}
