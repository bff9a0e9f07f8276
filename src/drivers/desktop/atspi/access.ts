import { ActionError, messageOf } from '../../../core/errors.ts';
import { Bus } from './bus.ts';

export interface BusSources {
  sessionBus: string | undefined;
  /** The address that the display itself gives, if any. */
  publishedBus(): Promise<string>;
}

async function askLauncher(sessionBus: string | undefined): Promise<string> {
  if (!sessionBus) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
  const bus = new Bus(sessionBus);
  return bus
    .call<string>(['org.a11y.Bus', '/org/a11y/bus'], 'org.a11y.Bus', 'GetAddress')
    .finally(() => bus.close());
}

/** The way to a session's accessibility bus, which is opened on first use and again if it dies. */
export class Access {
  private opened: Promise<Bus | undefined> = Promise.resolve(undefined);

  constructor(private readonly sources: BusSources) {}

  bus(): Promise<Bus> {
    const open = this.opened.then((bus) => (bus?.isOpen ? bus : this.connect()));
    this.opened = open.catch(() => undefined);
    return open;
  }

  async close(): Promise<void> {
    (await this.opened)?.close();
  }

  private async connect(): Promise<Bus> {
    const published = await this.sources.publishedBus();
    try {
      const bus = new Bus(published || (await askLauncher(this.sources.sessionBus)));
      await bus.askDaemon('GetId');
      return bus;
    } catch (cause) {
      throw new ActionError('no_accessibility', {
        message: `This session has no accessibility bus: ${messageOf(cause)}`,
        next: 'Work from screenshots, or install at-spi2-core (Debian: sudo apt-get install at-spi2-core) and start the session again.',
        cause,
      });
    }
  }
}
