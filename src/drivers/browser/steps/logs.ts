import type { Protocol } from 'devtools-protocol';
import { ActionError } from '../../../core/errors.ts';
import { type Session, unlessGone } from '../cdp.ts';
import type { Operation } from '../operation.ts';
import { pageBudget } from '../report.ts';
import type { Exchange } from '../traffic.ts';
import { maskerFor } from './secrets.ts';

export interface LogQuery {
  /** Only entries that contain it. */
  text?: string | undefined;
  /** How many of the newest to skip. */
  offset: number;
  maxChars: number;
}

const ENTRY_CHARS = 1000;
const CREDENTIAL_HEADERS = /cookie|authorization|token|api-?key|secret/i;

/** The newest entries that fit, oldest first. */
function newest(all: string[], { text = '', offset, maxChars }: LogQuery, nothing: string): string {
  const entries = all.filter((entry) => entry.toLowerCase().includes(text.toLowerCase()));
  const shown: string[] = [];
  let budget = pageBudget(maxChars);
  const longest = text ? budget : Math.min(ENTRY_CHARS, budget);
  for (const whole of entries.toReversed().slice(offset)) {
    const entry =
      whole.length > longest ? `${whole.slice(0, longest)}… (cut: filter by text for more)` : whole;
    budget -= entry.length + 1;
    if (budget < 0 && shown.length) break;
    shown.unshift(entry);
  }
  const earlier = entries.length - offset - shown.length;
  return (
    [...(earlier > 0 ? [`… ${earlier} earlier: offset=${offset + shown.length}`] : []), ...shown].join(
      '\n',
    ) || nothing
  );
}

async function wordArgument(
  session: Session,
  { value, objectId, description, subtype, type }: Protocol.Runtime.RemoteObject,
) {
  if (!objectId || type !== 'object' || (subtype && subtype !== 'array')) return description ?? String(value);
  const functionDeclaration = 'function () { return JSON.stringify(this); }';
  const answer = await session
    .send('Runtime.callFunctionOn', { objectId, functionDeclaration })
    .catch(unlessGone);
  return answer?.result.value ?? description;
}

const placeOf = (url = '', line?: number) =>
  url ? ` (${url.slice(0, 150)}${line === undefined ? '' : `:${line + 1}`})` : '';

/** The browser keeps a page's last 1,000 messages and repeats them to a new listener, so none listens in between. */
async function replay(session: Session, ownMark: string): Promise<{ at: number; text: string }[]> {
  const entries: Promise<{ at: number; text: string }>[] = [];
  const add = (at: number, level: string, parts: unknown[], place: string) =>
    entries.push(Promise.all(parts).then((words) => ({ at, text: `[${level}] ${words.join(' ')}${place}` })));
  const listeners = [
    session.on('Runtime.consoleAPICalled', ({ timestamp, type, args, stackTrace }) => {
      if (args[0]?.value === ownMark) return;
      const [top] = type === 'error' || type === 'warning' ? (stackTrace?.callFrames ?? []) : [];
      add(
        timestamp,
        type,
        args.map((arg) => wordArgument(session, arg)),
        placeOf(top?.url, top?.lineNumber),
      );
    }),
    session.on(
      'Runtime.exceptionThrown',
      ({ timestamp, exceptionDetails: { text, exception, url, lineNumber } }) =>
        add(
          timestamp,
          'error',
          [text, exception && wordArgument(session, exception)],
          placeOf(url, lineNumber),
        ),
    ),
    session.on('Log.entryAdded', ({ entry }) => {
      if (entry.level !== 'verbose') add(entry.timestamp, entry.level, [entry.text], placeOf(entry.url));
    }),
  ];
  try {
    await Promise.all([session.send('Runtime.enable'), session.send('Log.enable')]);
    return await Promise.all(entries);
  } finally {
    for (const stop of listeners) stop();
    session.post('Runtime.disable');
    session.post('Log.disable');
  }
}

export async function consoleLog(op: Operation, query: LogQuery): Promise<string> {
  const mask = await maskerFor(op);
  // Turning the Runtime domain off again lets go of every handle.
  for (const document of op.tab.frames.openDocuments()) document.handle = undefined;
  const replays = await Promise.all(
    [...op.tab.sessions].map((session) => replay(session, op.tab.frames.timerChannel).catch(unlessGone)),
  );
  const entries = replays.flatMap((found) => found ?? []).sort((a, b) => a.at - b.at);
  return newest(
    entries.map(({ text }) => mask(text)),
    query,
    'No console messages.',
  );
}

function summary({ number, request, response, failure, type, ms }: Exchange): string {
  const result = [response?.status, failure].filter(Boolean).join(' ') || 'pending';
  return `${number}. ${request.method} ${request.url} -> ${result} (${type.toLowerCase()}${ms === undefined ? '' : `, ${ms} ms`})`;
}

export async function networkLog(op: Operation, query: LogQuery): Promise<string> {
  const mask = await maskerFor(op);
  return newest(
    op.tab.traffic.log.map((exchange) => mask(summary(exchange))),
    query,
    'No requests.',
  );
}

const headerLines = (headers: Protocol.Network.Headers = {}) =>
  Object.entries(headers).map(([name, value]) => `${name}: ${CREDENTIAL_HEADERS.test(name) ? '***' : value}`);

async function responseBody({ session, requestId, response }: Exchange): Promise<string> {
  // A redirect shares its id with the request that follows it.
  if (!response || (response.status >= 300 && response.status < 400 && response.status !== 304)) return '';
  const answer = await session.send('Network.getResponseBody', { requestId }).catch(unlessGone);
  if (!answer) return '(The browser no longer holds this body.)';
  return answer.base64Encoded
    ? `(${Buffer.byteLength(answer.body, 'base64')} bytes of ${response.mimeType})`
    : answer.body;
}

export async function exchangeDetails(op: Operation, number: number): Promise<string> {
  const exchange = op.tab.traffic.log.find((candidate) => candidate.number === number);
  if (!exchange) {
    const message = `This tab's log has no request ${number}.`;
    throw new ActionError('not_found', { message, next: 'Call network without id to list them.' });
  }
  const { request, response, session, requestId } = exchange;
  const isLarge = request.hasPostData && request.postData === undefined;
  const sent = isLarge
    ? await session.send('Network.getRequestPostData', { requestId }).catch(unlessGone)
    : request;
  const parts = [
    [summary(exchange), ...headerLines(request.headers)].join('\n'),
    sent?.postData ?? '',
    response ? ['Response:', ...headerLines(response.headers)].join('\n') : '',
    await responseBody(exchange),
  ];
  return parts
    .filter(Boolean)
    .map(await maskerFor(op))
    .join('\n\n');
}
