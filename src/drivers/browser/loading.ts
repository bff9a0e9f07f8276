import type { Protocol } from 'devtools-protocol';
import type { Session } from './cdp.ts';

/** `requested` may come to nothing. `started` awaits a response. */
const STAGES = ['requested', 'started', 'commit', 'domcontentloaded', 'load'] as const;

export type Stage = (typeof STAGES)[number];

/** Where a tab's main frame is, and how far it has got. */
export class Loading {
  /** In full, for the person. Agents get `url`. */
  address = 'about:blank';
  /** Whether the frame shows the browser's error page in place of `url`. */
  failed = false;
  /** Counts commits, within a document too. */
  moves = 0;
  private stage: Stage = 'load';
  /** Of the document that stays if a navigation ends in a download or is called off. */
  private documentStage: Stage = 'load';

  constructor(
    session: Session,
    mainId: string,
    private readonly changed: () => void,
    private readonly conceal: (address: string) => string,
  ) {
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (frameId === mainId && disposition === 'currentTab') this.enter('requested');
    });
    session.on('Page.frameStartedNavigating', ({ frameId }) => frameId === mainId && this.enter('started'));
    session.on('Page.frameNavigated', ({ frame }) => frame.id === mainId && this.commit(frame));
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => frameId === mainId && this.move(url));
    session.on('Page.domContentEventFired', () => this.advance('domcontentloaded'));
    session.on('Page.loadEventFired', () => this.advance('load'));
    session.on('Page.frameStoppedLoading', ({ frameId }) => {
      if (frameId !== mainId) return;
      this.documentStage = 'load';
      this.enter('load');
    });
  }

  get url(): string {
    return this.conceal(this.address);
  }

  reached(stage: Stage): boolean {
    return STAGES.indexOf(this.stage) >= STAGES.indexOf(stage);
  }

  /** For a navigation that is known to be coming before any event says so. */
  expect(): void {
    this.enter('requested');
  }

  callOff(): void {
    this.enter(this.documentStage);
  }

  /** A tab that a middle click opened can commit before its events are turned on. */
  catchUp(frame: Protocol.Page.Frame): void {
    if (this.moves === 0 && /^https?:/.test(frame.unreachableUrl ?? frame.url))
      this.commit(frame, this.documentStage);
  }

  private commit(frame: Protocol.Page.Frame, stage: Stage = 'commit'): void {
    this.failed = frame.unreachableUrl !== undefined;
    this.documentStage = stage;
    this.move(frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''));
  }

  private move(url: string): void {
    this.address = url;
    this.moves++;
    this.enter(this.documentStage);
  }

  /** The old document can finish loading while the next is on its way. */
  private advance(stage: Stage): void {
    this.documentStage = stage;
    if (this.reached('commit')) this.enter(stage);
  }

  private enter(stage: Stage): void {
    this.stage = stage;
    this.changed();
  }
}
