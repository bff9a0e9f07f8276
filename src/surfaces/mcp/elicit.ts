import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { CallResult } from '../../core/context.ts';
import { limits } from '../../core/limits.ts';
import type { MessageRequest } from '../../core/person.ts';
import type { Host } from '../../host/host.ts';
import type { Call } from '../../machine/machine.ts';

const RESPONSE_KEY = 'person';

function formFor({ kind, message }: MessageRequest): ElicitRequestFormParams {
  if (kind === 'handoff') {
    const how = 'Do it in the console (run: handspan console) or in the window itself, then accept.';
    return { message: `${message}\n\n${how}`, requestedSchema: { type: 'object', properties: {} } };
  }
  const answer = { type: 'string', title: 'Your answer' } as const;
  return { message, requestedSchema: { type: 'object', properties: { answer }, required: ['answer'] } };
}

/**
 * Runs a `remote_human` call, also putting its question to a client that can show forms. The console shows
 * it too, and the first answer counts. An approval is never elicited: its caller could answer it.
 */
export async function invokeWithElicitation(
  host: Host,
  call: Call,
  server: Server,
  { mcpReq }: ServerContext,
): Promise<CallResult | InputRequiredResult> {
  const findOpen = (id: unknown) =>
    host.inbox.list(call.caller.credential).find((waiting) => waiting.id === id && waiting.kind !== 'action');
  const resume = (id: string) => host.invoke({ ...call, args: { ...call.args, resume: id } });
  function takeAnswer(
    id: string,
    { action, content }: { action: string; content?: Record<string, unknown> },
  ): void {
    // A form that was only dismissed leaves the question in the console.
    if (action === 'cancel' || !findOpen(id)) return;
    host.inbox.answer(id, { yes: action === 'accept', text: String(content?.answer ?? '') });
  }

  // On 2026-07-28 the client shows the form between two requests, and this is the second.
  const earlier = mcpReq.requestState();
  if (typeof earlier === 'string') {
    const response = inputResponse(mcpReq.inputResponses, RESPONSE_KEY);
    if (response.kind === 'elicit') takeAnswer(earlier, response);
    return resume(earlier);
  }

  const perRequest = (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  const elicitation = (perRequest ?? server.getClientCapabilities())?.elicitation;
  const showsForms = elicitation && (elicitation.form || !elicitation.url);
  if (!showsForms || call.args.action === 'wait' || call.args.resume) return host.invoke(call);

  const first = await host.invoke({ ...call, blockMs: 0 });
  if (!first.isUnfinished) return first;
  const { id } = first.data as { id: string };
  const waiting = findOpen(id);
  if (!waiting || waiting.kind === 'action') return resume(id);
  if (perRequest) {
    return inputRequired({
      requestState: id,
      inputRequests: { [RESPONSE_KEY]: inputRequired.elicit(formFor(waiting)) },
    });
  }

  const answeredElsewhere = new AbortController();
  const dismiss = () => findOpen(id) || answeredElsewhere.abort();
  host.inbox.on('change', dismiss);
  mcpReq
    .elicitInput(formFor(waiting), {
      signal: answeredElsewhere.signal,
      timeout: limits.handleMs,
      relatedRequestId: mcpReq.id,
    })
    .finally(() => host.inbox.off('change', dismiss))
    .then((response) => takeAnswer(id, response))
    .catch(() => {});
  return resume(id);
}
