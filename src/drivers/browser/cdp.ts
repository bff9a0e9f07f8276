// The Chrome DevTools Protocol: commands, their answers and events, over a pipe or a WebSocket.

import { EventEmitter } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Command<M extends keyof Commands> = [method: M, ...params: Commands[M]['paramsType']];
type Result<M extends keyof Commands> = Promise<Commands[M]['returnType']>;

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

/** The browser refused a command, most often because its target has just gone. */
export class CdpError extends Error {}

/** For `.catch`, where a target that has gone is no failure. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof CdpError)) throw error;
}

/** The browser itself, a tab or an out-of-process frame. */
export class Session {
  private readonly events = new EventEmitter();
  private readonly waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(error: unknown): void }
  >();
  private ended = false;
  /** While it is set, commands fail with it at once. A dialog, for one, would leave them unanswered. */
  private interruption: Error | undefined;

  constructor(
    private readonly connection: Connection,
    readonly id?: string,
  ) {}

  send<M extends keyof Commands>(...[method, params]: Command<M>): Result<M> {
    if (this.interruption) return Promise.reject(this.interruption);
    if (this.ended) return Promise.reject(new CdpError('The target has closed.'));
    return new Promise((resolve, reject) => {
      this.waiting.set(this.connection.write(method, params, this.id), { resolve, reject });
    });
  }

  /** Sends a command whose answer does not matter. A session runs commands in order. */
  post<M extends keyof Commands>(...[method, params]: Command<M>): void {
    if (!this.ended) this.connection.write(method, params, this.id);
  }

  /** Returns a function that stops listening. */
  on<E extends keyof Events>(event: E, listener: (...params: Events[E]) => void): () => void {
    const untyped = listener as (...params: unknown[]) => void;
    this.events.on(event, untyped);
    return () => this.events.off(event, untyped);
  }

  onEnd(listener: () => void): void {
    this.events.once('end', listener);
  }

  child(sessionId: string): Session {
    return this.connection.session(sessionId);
  }

  interrupt(reason: Error | undefined): void {
    this.interruption = reason;
    if (reason) this.failWaiting(reason);
  }

  receive({ id, method, params, result, error }: Message): void {
    if (method) this.events.emit(method, params);
    if (id === undefined) return;
    if (error) this.waiting.get(id)?.reject(new CdpError(error.message));
    else this.waiting.get(id)?.resolve(result);
    this.waiting.delete(id);
  }

  end(): void {
    this.ended = true;
    this.events.emit('end');
    this.failWaiting(new CdpError('The target has closed.'));
  }

  private failWaiting(reason: Error): void {
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }
}

export class Connection {
  readonly root = new Session(this);
  private readonly sessions = new Map<string, Session>();
  private lastId = 0;

  constructor(private readonly transmit: (text: string) => void) {}

  session(id: string): Session {
    const session = this.sessions.get(id) ?? new Session(this, id);
    this.sessions.set(id, session);
    return session;
  }

  write(method: string, params: unknown, sessionId?: string): number {
    this.transmit(JSON.stringify({ id: ++this.lastId, method, params, sessionId }));
    return this.lastId;
  }

  receive(text: string): void {
    const message: Message = JSON.parse(text);
    (message.sessionId ? this.sessions.get(message.sessionId) : this.root)?.receive(message);
    const detached = message.method === 'Target.detachedFromTarget' && message.params?.sessionId;
    if (!detached) return;
    this.sessions.get(detached)?.end();
    this.sessions.delete(detached);
  }

  end(): void {
    for (const session of [this.root, ...this.sessions.values()]) session.end();
    this.sessions.clear();
  }
}

/** A browser that we can talk to. */
export interface Link {
  root: Session;
  /** Closes a browser that we started, and lets go of one that we did not. */
  close(): Promise<void>;
}
