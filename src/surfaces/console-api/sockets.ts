import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { limits } from '../../core/limits.ts';
import type { SignIn } from '../../core/person.ts';
import type { Host } from '../../host/host.ts';
import { refuseUpgrade } from '../../host/http/listener.ts';
import type { SignedOutCode } from './messages.ts';

const SIGNED_OUT: SignedOutCode = 4401;
/** A viewer that vanishes is noticed within two of these, and whatever it held is released. */
const PING_MS = 10_000;

/** The open sockets of one gateway's consoles. Each lasts no longer than its sign-in and its peer. */
export class ConsoleSockets {
  readonly #host: Host;
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: limits.consoleMessageBytes });
  readonly #open = new Map<WebSocket, { signIn: SignIn; answered: boolean }>();
  readonly #timer = setInterval(() => this.#ping(), PING_MS).unref();

  constructor(host: Host) {
    this.#host = host;
    host.on('signInsChanged', this.#dropSignedOut);
  }

  accept(
    request: IncomingMessage,
    stream: Duplex,
    head: Buffer,
    signIn: SignIn,
    serve: (socket: WebSocket) => void,
  ): void {
    if (this.#open.size >= limits.consoleSockets) {
      refuseUpgrade(stream, {
        status: 429,
        error: `${limits.consoleSockets} console sockets are open, which is the limit`,
      });
      return;
    }
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      const state = { signIn, answered: true };
      this.#open.set(socket, state);
      this.#host.clientCame();
      socket.on('pong', () => {
        state.answered = true;
      });
      // Every error ends in 'close'.
      socket.on('error', () => {});
      socket.on('close', () => {
        this.#open.delete(socket);
        this.#host.clientLeft();
      });
      serve(socket);
    });
  }

  close(): void {
    clearInterval(this.#timer);
    this.#host.off('signInsChanged', this.#dropSignedOut);
    for (const socket of this.#open.keys()) socket.terminate();
  }

  readonly #dropSignedOut = (): void => {
    const live = new Set(this.#host.signIns.list().map(({ id }) => id));
    for (const [socket, { signIn }] of this.#open) {
      if (live.has(signIn.id)) continue;
      // A peer that ignores the closing handshake could otherwise go on sending.
      socket.removeAllListeners('message').close(SIGNED_OUT, 'Signed out');
    }
  };

  #ping(): void {
    if (this.#open.size > 0) this.#dropSignedOut();
    for (const [socket, state] of this.#open) {
      if (state.answered) socket.ping();
      else socket.terminate();
      state.answered = false;
    }
  }
}
