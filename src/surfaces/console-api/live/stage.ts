import type { WebSocket } from 'ws';
import { desktopService } from '../../../actions/desktop/seat.ts';
import { ActionError } from '../../../core/errors.ts';
import type { Place } from '../../../core/live.ts';
import type { Browsers } from '../../../drivers/browser/browsers.ts';
import type { Tab } from '../../../drivers/browser/tab.ts';
import { titlesOf } from '../../../drivers/live/browser/steer.ts';
import { TabSource } from '../../../drivers/live/browser/tab-source.ts';
import type { DesktopSource } from '../../../drivers/live/desktop/desktop-source.ts';
import { Feed } from '../../../drivers/live/feed.ts';
import type { LiveSource } from '../../../drivers/live/source.ts';
import type { Host } from '../../../host/host.ts';
import type { ConsoleSession } from '../console.ts';
import { handingOff } from './attach.ts';
import { findDesktop } from './find-desktop.ts';
import { agentsTab, nextFollowed } from './following.ts';
import type { HostMessage, Surface, View } from './messages.ts';
import { browsersOf, logFailure, perHost } from './per-host.ts';
import { gapFor, watchWork } from './right-of-way.ts';
import { browserView } from './tab-views.ts';
import { Viewer } from './viewer.ts';

/** Changes come in bursts. */
const REVIEW_MS = 25;
/** Nothing announces a page's new title, or a display's new size. */
const POLL_MS = 1000;

/** Decides what each of a host's viewers sees. It does no work while there are none. */
export class Stage {
  private readonly viewers = new Set<Viewer>();
  private readonly tabFeeds = new WeakMap<Tab, Feed<TabSource>>();
  private desktop: { feed?: Feed<DesktopSource>; blank: View['blank'] } | undefined;
  private browsers: Browsers | undefined;
  private followed: Tab | undefined;
  private titles = new Map<string, string>();
  private pending: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;
  private markedAt = 0;
  private isLooking = false;

  constructor(private readonly host: Host) {
    void browsersOf(host).then((browsers) => this.follow(browsers));
    host.on('call', ({ action }) => action.startsWith('desktop:') && this.reviewSoon());
    watchWork(host, (isWorking) => {
      for (const { feed } of this.viewers) feed?.giveWay(isWorking ? gapFor(this.viewers.size) : 0);
    });
    host.inbox.on('change', () => this.reviewSoon());
    host.control.on('change', () => {
      if (host.control.takeoverSince === undefined) for (const viewer of this.viewers) viewer.handedBack();
      this.reviewSoon();
    });
  }

  /** Also for a viewer that has chosen something else to watch. */
  join(viewer: Viewer): void {
    this.viewers.add(viewer);
    this.review();
    if (!this.poll) void this.look();
    this.poll ??= setInterval(() => this.look(), POLL_MS);
  }

  leave(viewer: Viewer): void {
    this.viewers.delete(viewer);
    if (this.viewers.size > 0) return;
    clearInterval(this.poll);
    this.poll = this.desktop = undefined;
  }

  /** Words for the person. */
  explain(error: unknown): { message: string; next?: string } {
    if (error instanceof ActionError) return { message: error.message, next: error.next };
    logFailure(this.host)(error);
    return { message: 'Something went wrong in the host.', next: 'Its log has the details.' };
  }

  private follow(browsers: Browsers): void {
    this.browsers = browsers;
    const watch = (tab: Tab) => {
      tab.onChange(() => this.reviewSoon());
      tab.session.on('Page.domContentEventFired', () => this.look());
      for (const viewer of this.viewers) viewer.tabOpened(tab);
      this.reviewSoon();
    };
    browsers.tabs.forEach(watch);
    browsers.events.on('opened', watch).on('used', () => this.reviewSoon());
    browsers.events.on('pressed', (tab, point) => {
      const feed = this.tabFeeds.get(tab);
      this.mark(feed, feed?.source.placeOf(point));
    });
  }

  private tell(feed: Feed | undefined, message: HostMessage): void {
    for (const viewer of this.viewers) if (viewer.feed === feed) viewer.send(message);
  }

  private mark(feed: Feed | undefined, place: Place | undefined): void {
    if (!place || performance.now() - this.markedAt < gapFor(this.viewers.size)) return;
    this.markedAt = performance.now();
    this.tell(feed, { type: 'mark', ...place });
  }

  private reviewSoon(): void {
    if (this.viewers.size > 0) this.pending ??= setTimeout(() => this.review(), REVIEW_MS);
  }

  private surfaceFor({ pin }: Viewer): Surface {
    const desktopUsedAt = this.host.running(desktopService)?.lastUsed?.at ?? 0;
    return pin?.surface ?? (desktopUsedAt > (this.followed?.lastUse?.at ?? 0) ? 'desktop' : 'browser');
  }

  private review(): void {
    clearTimeout(this.pending);
    this.pending = undefined;
    const { browsers, titles } = this;
    const followed =
      agentsTab(browsers, handingOff(this.host).at(-1)?.agent) ?? nextFollowed(browsers, this.followed);
    this.followed = followed;
    const tabs = browsers?.tabs ?? [];
    for (const viewer of this.viewers) {
      const chosen = viewer.chosenAmong(tabs);
      if (this.surfaceFor(viewer) === 'desktop') {
        if (!this.desktop) void this.look();
        const { feed, blank = null } = this.desktop ?? {};
        viewer.show({ surface: 'desktop', tabs: [], tab: null, dialog: null, blank }, undefined, feed);
      } else {
        const tab = chosen ?? followed;
        const view = browserView(tabs, tab, followed, titles);
        viewer.show(view, tab, tab && !view.blank ? this.feedOf(tab) : undefined);
      }
    }
  }

  private feedOf(tab: Tab): Feed<TabSource> {
    const feed = this.tabFeeds.get(tab) ?? this.newFeed(new TabSource(tab));
    this.tabFeeds.set(tab, feed);
    return feed;
  }

  private newFeed<Source extends LiveSource>(source: Source): Feed<Source> {
    const feed: Feed<Source> = new Feed(source, (error) =>
      this.tell(feed, { type: 'problem', message: this.explain(error).message }),
    );
    return feed;
  }

  /** Asks for what has to be asked for: the tabs' titles, and the desktop if anyone watches it. */
  private async look(): Promise<void> {
    if (this.isLooking || this.viewers.size === 0) return;
    this.isLooking = true;
    this.titles = await titlesOf(this.browsers?.tabs ?? []);
    const watcher = [...this.viewers].find((viewer) => this.surfaceFor(viewer) === 'desktop');
    this.desktop = watcher && (await this.lookAtDesktop(watcher.session));
    this.isLooking = false;
    this.review();
  }

  private async lookAtDesktop(session: ConsoleSession): Promise<Stage['desktop']> {
    try {
      const known = this.desktop?.feed;
      const source = await findDesktop(session, known?.source);
      const feed = source === known?.source ? known : this.newFeed(source);
      source.desktop.onPress = () =>
        source.pointerPlace().then(
          (place) => this.mark(feed, place),
          (error) => this.explain(error),
        );
      return { feed, blank: null };
    } catch (error) {
      return { blank: this.explain(error) };
    }
  }
}

const stageOf = perHost((host) => new Stage(host));

export function serveLiveSocket(socket: WebSocket, session: ConsoleSession): void {
  new Viewer(socket, session, stageOf(session.host));
}
