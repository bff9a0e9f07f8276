import type { Protocol } from 'devtools-protocol';
import type { Session } from './cdp.ts';
import { browserLimits } from './limits.ts';

export interface Exchange {
  number: number;
  requestId: string;
  session: Session;
  frameId: string | undefined;
  type: string;
  request: Protocol.Network.Request;
  response?: Pick<Protocol.Network.Response, 'status' | 'headers' | 'mimeType'>;
  failure?: string;
  startedAt: number;
  ms?: number;
  bytes?: number;
}

/** What a page waits for before it shows something. Images and beacons change no text. */
const AWAITED = /^(Document|Fetch|XHR|Script|Stylesheet)$/;

/** No event ends a `fetch` whose body the page never reads. One that is read ends sooner than this after its last byte. */
const UNREAD_MS = 100;

const lengthOf = (headers: Protocol.Network.Headers = {}) =>
  Number(Object.entries(headers).find(([name]) => /^content-length$/i.test(name))?.[1]);

/** A tab's recent requests, and which of them the current action set off. */
export class Traffic {
  readonly log: Exchange[] = [];
  /** Grows whenever something awaited starts or ends. */
  activity = 0;
  private readonly open = new Map<string, Exchange>();
  private readonly awaited = new Set<Exchange>();
  /** Sockets on which the page has spoken and had no answer. */
  private readonly asking = new Set<string>();
  private count = 0;

  constructor(
    private readonly changed: () => void,
    /** A page's response was not shown, so it is probably being saved. */
    private readonly expectDownload: () => void,
  ) {}

  get isIdle(): boolean {
    return this.awaited.size + this.asking.size === 0;
  }

  get openCount(): number {
    return this.open.size;
  }

  get pending(): Exchange[] {
    return [...this.awaited];
  }

  /** What is under way already is no reaction to the action that now begins. */
  beginWatching(): void {
    this.awaited.clear();
    this.asking.clear();
  }

  lastPage(frameId: string): Exchange | undefined {
    return this.log.findLast((exchange) => exchange.type === 'Document' && exchange.frameId === frameId);
  }

  follow(session: Session): void {
    session.on('Network.requestWillBeSent', (event) => this.start(session, event));
    session.on('Network.responseReceived', ({ requestId, response: { status, headers, mimeType } }) => {
      const exchange = this.open.get(requestId);
      if (exchange) Object.assign(exchange, { session, response: { status, headers, mimeType } });
      if (mimeType === 'text/event-stream') this.finish(requestId);
      else this.receive(requestId, 0);
    });
    session.on('Network.dataReceived', ({ requestId, encodedDataLength }) =>
      this.receive(requestId, encodedDataLength),
    );
    session.on('Network.loadingFinished', ({ requestId }) => this.finish(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled, corsErrorStatus }) => {
      const { response, type } = this.open.get(requestId) ?? {};
      const answered = canceled && response;
      if (answered && type === 'Document' && response.status !== 204) this.expectDownload();
      this.finish(requestId, answered ? undefined : (corsErrorStatus?.corsError ?? errorText));
    });
    session.on('Page.frameNavigated', ({ frame }) => this.abandon(frame.id, frame.loaderId));
    session.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.abandon(frameId));
    session.on('Network.webSocketFrameSent', ({ requestId }) => this.asking.add(requestId));
    session.on(
      'Network.webSocketFrameReceived',
      ({ requestId }) => this.asking.delete(requestId) && this.tick(),
    );
  }

  private start(session: Session, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, frameId, type = 'Other', redirectResponse, loaderId } = event;
    // A worker's script, which has no loader, ends in a session that we do not follow.
    if (!loaderId || request.url.startsWith('data:')) return;
    const redirected = this.open.get(requestId);
    if (redirected && redirectResponse) redirected.response = redirectResponse;
    this.finish(requestId);
    const exchange = {
      number: ++this.count,
      requestId,
      session,
      frameId,
      type,
      request,
      startedAt: Date.now(),
    };
    this.open.set(requestId, exchange);
    if (AWAITED.test(type)) this.awaited.add(exchange);
    this.log.push(exchange);
    const dropped = this.log.length > browserLimits.requests && this.log.shift();
    if (dropped && this.open.get(dropped.requestId) === dropped) this.finish(dropped.requestId);
    this.changed();
  }

  private finish(requestId: string, failure?: string): void {
    const exchange = this.open.get(requestId);
    if (!exchange) return;
    Object.assign(exchange, { failure, ms: Date.now() - exchange.startedAt });
    this.open.delete(requestId);
    if (this.awaited.delete(exchange)) this.activity++;
    this.changed();
  }

  private receive(requestId: string, bytes: number): void {
    const exchange = this.open.get(requestId);
    if (exchange?.type !== 'Fetch') return;
    exchange.bytes = (exchange.bytes ?? 0) + bytes;
    if (exchange.bytes >= lengthOf(exchange.response?.headers))
      setTimeout(() => this.finish(requestId), UNREAD_MS);
  }

  /** No event ends the requests of a document that has gone. */
  private abandon(frameId: string, successor?: string): void {
    for (const { requestId, frameId: from, response } of this.open.values()) {
      if (from === frameId && requestId !== successor)
        this.finish(requestId, response ? undefined : 'abandoned');
    }
  }

  private tick(): void {
    this.activity++;
    this.changed();
  }
}
