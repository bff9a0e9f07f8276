import { CdpError, type Session } from './cdp.ts';
import { PageDocument } from './page-document.ts';

export class Frame {
  readonly children = new Set<Frame>();
  /** Set once the current document has been opened. */
  current: PageDocument | undefined;
  private opening: Promise<PageDocument> | undefined;
  private owner: { document: PageDocument; id: number } | undefined;

  constructor(
    readonly id: string,
    public session: Session,
    readonly parent: Frame | undefined,
    private readonly tree: FrameTree,
  ) {
    parent?.children.add(this);
  }

  get depth(): number {
    return this.parent ? this.parent.depth + 1 : 0;
  }

  async document(): Promise<PageDocument> {
    while (!this.current) {
      this.opening ??= PageDocument.open(this, this.tree.timerChannel);
      const { opening } = this;
      try {
        const opened = await opening;
        if (opening === this.opening) this.current = opened;
      } catch (error) {
        if (opening === this.opening) this.opening = undefined;
        throw error;
      }
    }
    return this.current;
  }

  /** The `iframe` element that holds this frame. */
  async ownerElement(): Promise<{ document: PageDocument; id: number }> {
    if (!this.parent) throw new CdpError('The main frame has no owner.');
    const document = await this.parent.document();
    if (this.owner?.document !== document) {
      const { backendNodeId } = await document.session.send('DOM.getFrameOwner', { frameId: this.id });
      this.owner = { document, id: await document.handOver('idOf', [backendNodeId]) };
    }
    return this.owner;
  }

  /** This frame, then all within it. */
  all(): Frame[] {
    return [this, ...[...this.children].flatMap((child) => child.all())];
  }

  dropDocument(): void {
    for (const child of this.children) this.tree.remove(child);
    for (const ref of this.current?.refs.values() ?? []) this.tree.elements.delete(ref);
    this.current = this.opening = undefined;
  }
}

/** An element of a live document. */
export interface PageElement {
  frame: Frame;
  document: PageDocument;
  id: number;
}

/** A tab's frames, and the refs given out within them. */
export class FrameTree {
  readonly main: Frame;
  readonly elements = new Map<string, PageElement>();
  private readonly frames = new Map<string, Frame>();

  constructor(
    mainId: string,
    session: Session,
    readonly timerChannel: string,
    private readonly nextRef: () => string,
  ) {
    this.main = this.place(mainId, undefined, session);
  }

  has(frameId: string): boolean {
    return this.frames.has(frameId);
  }

  /** The documents in which the reader has been started. */
  openDocuments(): PageDocument[] {
    return this.main.all().flatMap((frame) => frame.current ?? []);
  }

  follow(session: Session): void {
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) =>
      this.place(frameId, parentFrameId, session),
    );
    session.on('Page.frameNavigated', ({ frame }) =>
      this.place(frame.id, frame.parentId, session).dropDocument(),
    );
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      const frame = this.frames.get(frameId);
      // A frame that swaps to another process lives on there.
      if (frame && reason !== 'swap') this.remove(frame);
    });
  }

  /** Notes that the frame exists, and which session now reaches it. */
  place(id: string, parentId: string | undefined, session: Session): Frame {
    const frame = this.frames.get(id) ?? new Frame(id, session, this.frames.get(parentId ?? ''), this);
    this.frames.set(id, frame);
    if (frame.session !== session) frame.dropDocument();
    frame.session = session;
    return frame;
  }

  remove(frame: Frame): void {
    frame.dropDocument();
    frame.parent?.children.delete(frame);
    this.frames.delete(frame.id);
  }

  /** Refs are given out only as they are shown, which keeps them short. */
  refOf({ frame, document, id }: PageElement): string {
    let ref = document.refs.get(id);
    if (!ref) {
      ref = this.nextRef();
      document.refs.set(id, ref);
      if (frame.current === document) this.elements.set(ref, { frame, document, id });
    }
    return ref;
  }
}
