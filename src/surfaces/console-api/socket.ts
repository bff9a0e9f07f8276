import type { WebSocket } from 'ws';
import * as z from 'zod';
import { toWireError } from '../control/protocol.ts';
import type { ConsoleSession } from './console.ts';
import { pageEventsOf } from './live/page-events.ts';
import type { CallEntry, PageEvent, ServerMessage } from './messages.ts';
import { runMethod } from './methods.ts';
import { chatState, consoleState } from './state.ts';

/** A busy agent makes a thousand calls a second; the page hears of them in batches. */
const BATCH_MS = 40;
const MAX_BATCH_CALLS = 200;
/** A page this far behind is cut off. It reconnects, and gets the state afresh. */
const MAX_BACKLOG_BYTES = 256 << 20;
const POLICY_VIOLATION = 1008;

const clientMessage = z.object({ id: z.number(), method: z.string(), params: z.unknown().optional() });

/** One console page: it is kept up to date, and its requests are answered. */
export function serveConsoleSocket(socket: WebSocket, session: ConsoleSession): void {
  const { host } = session;
  const calls = new Map<number, CallEntry>();
  const stale = new Set(['state', 'chat']);
  let timer: NodeJS.Timeout | undefined;

  function send(message: ServerMessage): void {
    if (socket.bufferedAmount > MAX_BACKLOG_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message));
  }

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (stale.delete('state')) send({ type: 'state', state: consoleState(session) });
    if (stale.delete('chat')) send({ type: 'chat', chat: chatState(session) });
    if (calls.size > 0) send({ type: 'calls', calls: [...calls.values()].slice(-MAX_BATCH_CALLS) });
    calls.clear();
  }

  function flushSoon(): void {
    timer ??= setTimeout(flush, BATCH_MS);
  }

  const markStale = (part: string) => () => {
    stale.add(part);
    flushSoon();
  };
  const [onState, onChat] = [markStale('state'), markStale('chat')];
  const onPageEvent = (event: PageEvent) => send({ type: 'page', event });
  function onCall(entry: CallEntry): void {
    calls.set(entry.id, entry);
    flushSoon();
  }

  async function answer(text: string): Promise<void> {
    const { id, method, params } = clientMessage.parse(JSON.parse(text));
    const reply = await runMethod(method, params ?? {}, session).then(
      (result) => ({ result }),
      (error) => ({ error: toWireError(error) }),
    );
    // The page sees what a request changed before it sees the reply.
    stale.add('state');
    flush();
    send({ type: 'reply', id, ...reply });
  }

  const sources = [host.control, host.inbox, host.agents] as NodeJS.EventEmitter[];
  for (const source of sources) source.on('change', onState);
  host.chat.on('change', onChat);
  host.on('call', onCall);
  pageEventsOf(host).on('event', onPageEvent);
  socket.on('message', (data) =>
    answer(data.toString()).catch(() => socket.close(POLICY_VIOLATION, 'Not a request')),
  );
  socket.on('close', () => {
    clearTimeout(timer);
    for (const source of sources) source.off('change', onState);
    host.chat.off('change', onChat);
    host.off('call', onCall);
    pageEventsOf(host).off('event', onPageEvent);
  });
  flush();
}
