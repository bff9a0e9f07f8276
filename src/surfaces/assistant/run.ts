import { catalog } from '../../actions/catalog.ts';
import type { AuditEntry } from '../../core/audit-entry.ts';
import type { Caller } from '../../core/caller.ts';
import { isRecord } from '../../core/coerce.ts';
import { type Block, text } from '../../core/content.ts';
import { ActionError } from '../../core/errors.ts';
import { limits } from '../../core/limits.ts';
import type { ChatMessage } from '../../core/person.ts';
import type { Config } from '../../core/settings/index.ts';
import { hideApiKey } from '../../host/api-key.ts';
import type { Host } from '../../host/host.ts';
import type { ConsoleSession } from '../console-api/console.ts';
import { toolNameOf } from '../mcp/tools.ts';
import { assistantCaller } from './caller.ts';
import type { Conversation, ToolCall } from './conversation.ts';
import type { Endpoint } from './model.ts';

export function endpointIn({ assistant }: Config): Endpoint {
  const { model, base_url } = assistant;
  if (model && base_url) return { ...assistant, model, base_url };
  throw new ActionError('no_model', {
    message: 'The assistant has no model.',
    next: 'Set assistant.model and assistant.base_url in config.json.',
  });
}

/** Shows the call in the chat as the audit log has it, which leaves out typed text and the like. */
async function runCall(host: Host, call: ToolCall, caller: Caller, signal: AbortSignal): Promise<Block[]> {
  if (signal.aborted) return [text('Not run: the person interrupted you.')];
  let step: { id: number; message: ChatMessage } | undefined;
  function show({ id, action, detail, outcome }: AuditEntry, from: Caller): void {
    if (from !== caller) return;
    step ??= { id, message: host.chat.add({ from: 'step', text: action }) };
    if (step.id === id) host.chat.update(step.message, { detail, outcome });
  }
  host.on('call', show);
  const { content } = await host.invoke({
    group: catalog.find((group) => toolNameOf(group) === call.toolName)?.name ?? call.toolName,
    args: isRecord(call.input) ? call.input : {},
    caller,
    signal,
    // No client will time out, and asking again and again for an approval's result would cost steps.
    blockMs: limits.deadlineMs,
  });
  host.off('call', show);
  return content;
}

/** Lets the model work until it has nothing left to do. Whatever else ends it is thrown. */
export async function run(session: ConsoleSession, conversation: Conversation, signal: AbortSignal) {
  const { host } = session;
  const { askModel } = await import('./model.ts');
  for (let steps = 0; ; steps++) {
    signal.throwIfAborted();
    const endpoint = endpointIn(session.config());
    conversation.budget.check(endpoint);
    if (steps >= endpoint.max_steps) {
      throw new ActionError('cap_reached', {
        message: `The assistant has reached its cap of ${endpoint.max_steps} steps.`,
        next: 'Send a message to let it go on.',
      });
    }

    let reply: ChatMessage | undefined;
    function onText(words: string): void {
      if (signal.aborted || !words.trim()) return;
      reply ??= host.chat.add({ from: 'assistant', text: '' });
      host.chat.update(reply, { text: hideApiKey(words.trim(), endpoint.api_key) });
    }
    const caller = assistantCaller(session);
    const groups = host.groupsFor(caller);
    const { calls, isFinal } = await askModel({ endpoint, conversation, groups, signal, onText });

    // One after another, since a click may depend on the call before it.
    const results = [];
    for (const call of calls) results.push({ call, content: await runCall(host, call, caller, signal) });
    conversation.addResults(results);
    if (isFinal && conversation.unread.length === 0) return;
  }
}
