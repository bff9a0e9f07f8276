import './chat.css';
import type { Agent, ChatMessage, ChatState } from '../../src/surfaces/console-api/messages.ts';
import { act } from '../connection/act.ts';
import { chatState } from '../connection/socket.ts';
import { Prose } from '../parts/exact-text.tsx';
import { Icon } from '../parts/icon.tsx';
import { useTail } from '../parts/use-tail.ts';
import { isChatOpen } from '../shell/route.ts';
import { Composer } from './composer.tsx';

const SPEAKERS = { person: 'You', assistant: 'Assistant', step: 'Step', notice: 'handspan' };

const dollars = (usd: number) => `$${usd.toFixed(2)}`;

function Message({ message: { from, text, delivered_to } }: { message: ChatMessage }) {
  return (
    <div class={`message from-${from}`}>
      <span class="visually-hidden">{SPEAKERS[from]}: </span>
      <p>
        {from === 'step' && <Icon name="chevron" />}
        <Prose text={text} />
      </p>
      {delivered_to !== undefined && (
        <span class="muted small">
          {delivered_to === null ? "Goes with the agent's next result" : `Delivered to ${delivered_to}`}
        </span>
      )}
    </div>
  );
}

function Introduction({ assistant }: Pick<ChatState, 'assistant'>) {
  return (
    <p class="introduction muted">
      {assistant
        ? 'Give the assistant a task. It works on this machine, within the same policy as any agent.'
        : 'Steer the agent as it works: your message reaches it with its next result.'}
    </p>
  );
}

export function Chat({ agents }: { agents: Agent[] }) {
  const { messages, assistant } = chatState.value;
  return (
    <aside class="chat panel" aria-labelledby="chat-heading" hidden={!isChatOpen.value}>
      <header>
        <h2 id="chat-heading">Chat</h2>
        <p class="model muted small">
          {assistant?.model}
          {!!assistant?.spent_usd && ` · ${dollars(assistant.spent_usd)} of ${dollars(assistant.max_usd)}`}
        </p>
        {messages.length > 0 && (
          <button type="button" class="button quiet" onClick={() => act('clearChat', {})}>
            Clear
          </button>
        )}
      </header>
      <div
        class="messages"
        role="log"
        aria-label="Conversation"
        aria-busy={assistant?.running}
        {...useTail<HTMLDivElement>()}
      >
        {messages.length === 0 && <Introduction assistant={assistant} />}
        {messages.map((message) => (
          <Message key={message.id} message={message} />
        ))}
        {assistant?.running && <p class="working muted small">Working…</p>}
      </div>
      <Composer agents={agents} assistant={assistant} />
    </aside>
  );
}
