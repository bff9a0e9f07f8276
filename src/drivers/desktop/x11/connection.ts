import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import x11, { type Client, type Display, type Done, type Extensions, type Property, type XEvent } from 'x11';
import type { Environment } from '../../../core/caller.ts';
import { ActionError, messageOf } from '../../../core/errors.ts';
import { displaySocket } from '../../graphical-session.ts';
import { desktopLimits } from '../limits.ts';
import { ATOM_NAMES, type AtomName } from './atoms.ts';
import { findCookie } from './xauthority.ts';

const PROPERTY_WORDS = 1 << 16;

async function handshake({
  DISPLAY: display = '',
  XAUTHORITY,
  HOME = homedir(),
}: Environment): Promise<Display> {
  const socket = displaySocket(display);
  // The package would go on to try TCP, where anyone might be listening for the cookie.
  if (socket && !existsSync(socket)) throw new Error('no X server is running there');
  const file = await readFile(XAUTHORITY ?? join(HOME, '.Xauthority')).catch(() => Buffer.alloc(0));
  const auth = findCookie(file, x11.parseDisplay(display).displayNum);
  return new Promise((resolve, reject) => {
    const client = x11.createClient({ display, auth, bufferRequests: true }, (error, opened) => {
      clearTimeout(timer);
      if (error) reject(error);
      else resolve(opened);
    });
    const timer = setTimeout(
      () => client.emit('error', new Error('it does not answer')),
      desktopLimits.answerMs,
    );
    client.on('error', (error) => {
      clearTimeout(timer);
      client.stream?.destroy();
      reject(error);
    });
  });
}

/** A connection to an X server, with promises that all reject when it dies or hangs. */
export class Connection {
  readonly client: Client;
  readonly screen: Display['screen'][number];
  readonly root: number;
  private readonly pending = new Set<(error: Error) => void>();
  private readonly watchdog: NodeJS.Timeout;
  private lost: ActionError | undefined;

  private constructor(
    readonly name: string,
    readonly display: Display,
  ) {
    const screen = display.screen[Number(x11.parseDisplay(name).screenNum)];
    this.client = display.client;
    if (!screen) {
      this.client.stream?.destroy();
      throw new Error('it has no such screen');
    }
    this.screen = screen;
    this.root = screen.root;
    // The package shares this cache among its clients, but atoms differ from server to server.
    this.client.atoms = { ...this.client.atoms };
    // Requests without a reply fail when their window has just closed. Callers check effects instead.
    this.client.removeAllListeners('error').on('error', () => {});
    this.client.setMaxListeners(0).stream?.once('close', () => this.close('has gone away'));
    this.watchdog = setTimeout(() => {
      if (this.pending.size > 0) this.close('has stopped answering');
    }, desktopLimits.answerMs).unref();
  }

  static async open(session: Environment): Promise<Connection> {
    const name = session.DISPLAY ?? '';
    try {
      const x = new Connection(name, await handshake(session));
      await Promise.all(ATOM_NAMES.map((atom) => x.ask((done) => x.client.InternAtom(false, atom, done))));
      return x;
    } catch (cause) {
      throw new ActionError('display_unreachable', {
        message: `Cannot open the display ${name}: ${messageOf(cause).trim()}`,
        next: 'Check that its X server runs and that DISPLAY and XAUTHORITY are right. For a desktop of handspan\'s own, set desktop.private to "always".',
        cause,
      });
    }
  }

  get isOpen(): boolean {
    return !this.lost;
  }

  atom(name: AtomName): number {
    return this.client.atoms[name] ?? 0;
  }

  /** Sends one request and awaits its reply. */
  ask<T>(send: (done: Done<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.lost) throw this.lost;
      send((error, reply) => {
        this.pending.delete(reject);
        this.watchdog.refresh();
        if (error) reject(error);
        else resolve(reply);
        return true;
      });
      if (this.pending.size === 0) this.watchdog.refresh();
      this.pending.add(reject);
    });
  }

  /** Resolves once the server has carried out every request so far. */
  async sync(): Promise<void> {
    await this.ask((done) => this.client.GetInputFocus(done));
  }

  /** Sends a request that the package has no method for. */
  async raw(request: Buffer, { hasReply }: { hasReply: boolean }): Promise<Buffer> {
    request.writeUInt16LE(request.length / 4, 2);
    const answer = this.ask<Buffer>((done) => {
      this.client.replies[++this.client.seq_num] = [hasReply ? (reply) => reply : null, done];
      this.client.pack_stream.put(request);
      this.client.pack_stream.submit(hasReply);
    });
    return hasReply ? answer : (await Promise.all([answer, this.sync()]))[0];
  }

  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name]> {
    return this.ask((done) => this.client.require(name, done));
  }

  /** Empty when the window lacks it. */
  property(window: number, name: AtomName, { remove = false, words = PROPERTY_WORDS } = {}) {
    return this.ask<Property>((done) =>
      this.client.GetProperty(Number(remove), window, this.atom(name), 0, 0, words, done),
    );
  }

  async numbers(window: number, name: AtomName): Promise<number[]> {
    const { data } = await this.property(window, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }

  /** A window that is never shown, to receive events on. */
  createHiddenWindow(eventMask: number): number {
    const window = this.client.AllocID();
    this.client.CreateWindow(window, this.root, 0, 0, 1, 1);
    this.client.ChangeWindowAttributes(window, { eventMask });
    return window;
  }

  /** Listens until the returned function is called. */
  listen(listener: (event: XEvent) => void): () => void {
    this.client.on('event', listener);
    return () => this.client.off('event', listener);
  }

  /** The first event of which `pick` makes something, or nothing if none comes in time. */
  event<T>(pick: (event: XEvent) => T | false, timeoutMs: number): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      const finish = (picked?: T) => {
        clearTimeout(timer);
        stop();
        this.client.off('lost', finish);
        if (this.lost) reject(this.lost);
        else resolve(picked);
      };
      const timer = setTimeout(finish, this.lost ? 0 : timeoutMs);
      const stop = this.listen((event) => {
        const picked = pick(event);
        if (picked !== false) finish(picked);
      });
      this.client.on('lost', finish);
    });
  }

  close(why = 'was closed'): void {
    this.lost ??= new ActionError('display_lost', {
      message: `The display ${this.name} ${why}.`,
      next: 'Take a screenshot: handspan connects again as soon as the display is back.',
    });
    clearTimeout(this.watchdog);
    this.client.stream?.destroy();
    for (const reject of this.pending) reject(this.lost);
    this.pending.clear();
    this.client.emit('lost');
    // The package frees some things, shared memory for one, only when a request is answered.
    const unanswered = Object.values(this.client.replies);
    this.client.replies = {};
    for (const [, done] of unanswered) done(this.lost, Buffer.alloc(0));
  }
}

/** For `catch`: a window can close between two requests about it. */
export function ignoreClosedWindow(error: unknown): undefined {
  if (error instanceof Error && 'majorOpcode' in error) return undefined;
  throw error;
}
