import { ActionError, messageOf } from '../../../core/errors.ts';
import { type Address, Bus, ignoreRefusal } from './bus.ts';

const LAUNCHER: Address = ['org.a11y.Bus', '/org/a11y/bus'];
const STATUS = 'org.a11y.Status';

export interface BusSources {
  sessionBus: string | undefined;
  /** The address that the display itself gives, if any. */
  publishedBus(): Promise<string>;
}

/** The way to a session's accessibility bus, which is opened on first use and again if it dies. */
export class Access {
  private opened: Promise<Bus | undefined> = Promise.resolve(undefined);
  private switchedOn = false;

  constructor(private readonly sources: BusSources) {}

  bus(): Promise<Bus> {
    const open = this.opened.then((bus) => (bus?.isOpen ? bus : this.connect()));
    this.opened = open.catch(() => undefined);
    return open;
  }

  /** Tells Qt and the like to publish their elements. True if that had been off. */
  async switchOn(): Promise<boolean> {
    const wasOff = await this.onSessionBus(async (bus) => {
      if (await bus.get(LAUNCHER, STATUS, 'IsEnabled')) return false;
      await bus.set(LAUNCHER, STATUS, 'IsEnabled', 'b', true);
      return true;
    }).catch(() => false);
    this.switchedOn ||= wasOff;
    return wasOff;
  }

  async close(): Promise<void> {
    (await this.opened)?.close();
    // The desktop saves this among the person's settings.
    if (this.switchedOn)
      await this.onSessionBus((bus) => bus.set(LAUNCHER, STATUS, 'IsEnabled', 'b', false)).catch(
        ignoreRefusal,
      );
  }

  private async onSessionBus<T>(use: (bus: Bus) => Promise<T>): Promise<T> {
    if (!this.sources.sessionBus) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
    const bus = new Bus(this.sources.sessionBus);
    return use(bus).finally(() => bus.close());
  }

  private async connect(): Promise<Bus> {
    const published = await this.sources.publishedBus();
    try {
      const bus = new Bus(
        published ||
          (await this.onSessionBus((session) =>
            session.call<string>(LAUNCHER, 'org.a11y.Bus', 'GetAddress'),
          )),
      );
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
