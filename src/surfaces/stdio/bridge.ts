import type { Writable } from 'node:stream';
import type { Channel } from '../control/channel.ts';
import { toWireError, type WireError } from '../control/protocol.ts';
import { INTERNAL_ERROR, type RequestId, rpcError } from '../mcp/rpc-error.ts';

interface Message {
  id?: RequestId;
  method?: string;
  params?: { requestId?: RequestId };
}

const HOST_LOST = {
  code: 'host_lost',
  message: 'The handspan host ended during the call, so its outcome is unknown.',
  next: 'The next call starts a new host. Check what this one did before you repeat it.',
};

function peek(line: Buffer): Message {
  try {
    return JSON.parse(line.toString()) ?? {};
  } catch {
    return {};
  }
}

/**
 * Passes MCP lines between a client and the host. It reads them only to know which requests are open, so
 * that when the host ends they are answered instead of left hanging. None is ever sent twice.
 */
export class Bridge {
  readonly #connect: () => Promise<Channel>;
  readonly #output: Writable;
  readonly #openRequests = new Map<RequestId, string>();
  /** A 2025 client's handshake, to repeat to a new host. */
  #handshake: Message | undefined;
  #channel: Channel | undefined;
  #queued: Buffer[] | undefined;
  #onSettled: (() => void) | undefined;

  constructor(first: Channel, connect: () => Promise<Channel>, output: Writable) {
    this.#connect = connect;
    this.#output = output;
    this.#adopt(first);
  }

  fromClient(line: Buffer): void {
    // Sent before it is parsed, so that the host is already at work meanwhile.
    this.#channel?.sendLine(line);
    const message = peek(line);
    const isRequest = message.id !== undefined && message.method !== undefined;
    if (isRequest) this.#openRequests.set(message.id as RequestId, message.method as string);
    if (message.method === 'notifications/cancelled') this.#settle(message.params?.requestId);
    if (this.#queued) this.#queued.push(line);
    else if (!this.#channel && isRequest) void this.#reconnect(line);
    if (message.method === 'initialize') this.#handshake = message;
  }

  reply(message: object): void {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }

  /** Resolves when no request is open. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      this.#onSettled = resolve;
      this.#settle(undefined);
    });
  }

  #settle(id: RequestId | undefined): void {
    if (id !== undefined) this.#openRequests.delete(id);
    if (this.#openRequests.size === 0) this.#onSettled?.();
  }

  #adopt(channel: Channel): void {
    this.#channel = channel;
    channel.listen((line) => {
      this.#output.write(line);
      const { id, method } = peek(line);
      if (method === undefined) this.#settle(id);
    });
    void channel.closed.then(() => {
      this.#channel = undefined;
      this.#failOpenRequests(HOST_LOST, 'unknown');
    });
  }

  async #reconnect(first: Buffer): Promise<void> {
    const queued = [first];
    const handshake = this.#handshake;
    this.#queued = queued;
    try {
      const channel = await this.#connect();
      if (handshake) {
        channel.send(handshake);
        await channel.receive();
        channel.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
      }
      this.#adopt(channel);
      for (const line of queued) channel.sendLine(line);
    } catch (error) {
      this.#failOpenRequests(toWireError(error), false);
    }
    this.#queued = undefined;
  }

  #failOpenRequests({ code, message, next }: WireError, changed: false | 'unknown'): void {
    const text = JSON.stringify({ error: message, code, changed, next });
    // A model is shown a tool's error result, but often not a protocol error.
    const result = { resultType: 'complete', isError: true, content: [{ type: 'text', text }] };
    for (const [id, method] of this.#openRequests) {
      this.reply(
        method === 'tools/call' ? { jsonrpc: '2.0', id, result } : rpcError(id, INTERNAL_ERROR, message),
      );
      this.#settle(id);
    }
  }
}
