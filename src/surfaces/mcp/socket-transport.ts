import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from '@modelcontextprotocol/server';
import type { Channel } from '../control/channel.ts';
import { INVALID_REQUEST, PARSE_ERROR, type RequestId, rpcError } from './rpc-error.ts';

/** MCP's stdio framing over a private-socket connection. A line that is no message is answered, never dropped. */
export function socketTransport(channel: Channel): Transport {
  function receive(line: Buffer): void {
    let value: { id?: RequestId } | null | undefined;
    let message: JSONRPCMessage;
    try {
      value = JSON.parse(line.toString());
      message = parseJSONRPCMessage(value);
    } catch {
      channel.send(
        value === undefined
          ? rpcError(null, PARSE_ERROR, 'Parse error: the line is not JSON')
          : rpcError(value?.id ?? null, INVALID_REQUEST, 'Invalid request: not a JSON-RPC message'),
      );
      return;
    }
    transport.onmessage?.(message);
  }

  const transport: Transport = {
    async start() {
      channel.listen(receive);
      void channel.closed.then(() => transport.onclose?.());
    },
    send: async (message) => channel.send(message),
    close: async () => channel.close(),
  };
  return transport;
}
