import { EventEmitter } from 'node:events';
import type { Tab } from '../../../drivers/browser/tab.ts';
import { redact } from '../../../host/audit-log.ts';
import type { Host } from '../../../host/host.ts';
import type { PageEvent } from '../messages.ts';
import { isPersons } from './attach.ts';
import { browsersOf, logFailure, perHost } from './per-host.ts';

const KEPT = 500;
/** A page that fails in a loop must not push all else out of the list. */
const ERRORS_A_SECOND = 10;

/** The latest navigations and console errors of agents' tabs. None is kept while the person has the tab. */
class PageEvents extends EventEmitter<{ event: [PageEvent] }> {
  /** Oldest first. */
  readonly latest: PageEvent[] = [];
  private lastId = 0;

  constructor(host: Host) {
    super();
    this.setMaxListeners(0);
    this.follow(host).catch(logFailure(host));
  }

  private async follow(host: Host): Promise<void> {
    const browsers = await browsersOf(host);
    const { watchHappenings } = await import('../../../drivers/live/browser/happenings.ts');
    const watch = (tab: Tab) => {
      let errors = { second: 0, count: 0 };
      watchHappenings(tab, (kind, word) => {
        const at = Date.now();
        const second = Math.floor(at / 1000);
        if (errors.second !== second) errors = { second, count: 0 };
        if (isPersons(host, tab) || (kind === 'error' && ++errors.count > ERRORS_A_SECOND)) return;
        const event = { id: ++this.lastId, at, kind, tab: tab.id, text: redact(word()) };
        if (this.latest.push(event) > KEPT) this.latest.shift();
        this.emit('event', event);
      });
    };
    browsers.tabs.forEach(watch);
    browsers.events.on('opened', watch);
  }
}

export const pageEventsOf = perHost((host) => new PageEvents(host));
