import { signal } from '@preact/signals';
import type { CallEntry, ConsoleMethods, PageEvent } from '../../src/surfaces/console-api/messages.ts';
import { call, subscribe } from '../connection/socket.ts';

export type Filter = Omit<Parameters<ConsoleMethods['history']>[0], 'before' | 'limit'>;

export type FeedItem = CallEntry | PageEvent;

/** How soon a filtered feed asks again after news: only the host knows what its search matches. */
const REFRESH_MS = 300;
const EVENTS_KEPT = 1000;

const timeOf = (item: FeedItem) => new Date(item.at).getTime();

const newestFirst = <Item extends FeedItem>(items: Item[]) =>
  [...new Map(items.map((item) => [item.id, item])).values()].sort((one, other) => other.id - one.id);

function matches(event: PageEvent, { text = '', name, group = 'browser', failed }: Filter): boolean {
  const isWanted = !name && group === 'browser' && (!failed || event.kind === 'error');
  return isWanted && event.text.toLowerCase().includes(text.toLowerCase());
}

/** Calls and what pages did, newest first, kept up to date. */
export class Feed {
  readonly shown = signal<{ data?: FeedItem[]; error?: string; hasOlder?: boolean }>({});
  readonly #filter: Filter;
  readonly #pageSize: number;
  /** How many calls the person has asked to see. As new ones come, the oldest go. */
  #room: number;
  #calls: CallEntry[] = [];
  #events: PageEvent[] = [];
  #hasOlder = false;
  #refresh: number | undefined;

  constructor(filter: Filter, pageSize: number) {
    this.#filter = filter;
    this.#pageSize = this.#room = pageSize;
  }

  /** Starts afresh, since calls may have been missed while offline. Returns the function that ends it. */
  follow(): () => void {
    this.#calls = [];
    this.#events = [];
    this.#room = this.#pageSize;
    this.#hasOlder = false;
    void this.#load(async () => this.#add(...(await Promise.all([this.#history(), call('pageEvents', {})]))));
    return subscribe((message) => {
      if (message.type === 'page') this.#add([], [message.event]);
      if (message.type === 'calls') this.#hear(message.calls);
    });
  }

  showOlder(): Promise<void> {
    return this.#load(async () => {
      const older = await this.#history(this.#calls.at(-1)?.id);
      this.#room = this.#calls.length + this.#pageSize;
      this.#hasOlder = false;
      this.#add(older);
    });
  }

  #hear(calls: CallEntry[]): void {
    if (!Object.values(this.#filter).some(Boolean)) {
      this.#add(calls);
      return;
    }
    this.#add(calls.filter(({ id }) => this.#calls.some((known) => known.id === id)));
    this.#refresh ??= window.setTimeout(() => {
      this.#refresh = undefined;
      void this.#load(async () => this.#add(await this.#history()));
    }, REFRESH_MS);
  }

  /** One more than a page, which tells whether there are older ones. */
  #history(before?: number): Promise<CallEntry[]> {
    return call('history', { ...this.#filter, before, limit: this.#pageSize + 1 });
  }

  #load(work: () => Promise<void>): Promise<void> {
    return work().catch((error: Error) => {
      this.shown.value = { error: error.message };
    });
  }

  #add(newCalls: CallEntry[], newEvents: PageEvent[] = []): void {
    // An answer from the history can be older than the news that a call has ended.
    const ended = this.#calls.filter(({ outcome }) => outcome !== null);
    const calls = newestFirst([...this.#calls, ...newCalls, ...ended]);
    this.#hasOlder ||= calls.length > this.#room;
    this.#calls = calls.slice(0, this.#room);
    const wanted = newEvents.filter((event) => matches(event, this.#filter));
    this.#events = newestFirst([...this.#events, ...wanted]).slice(0, EVENTS_KEPT);

    const oldest = this.#hasOlder ? this.#calls.at(-1) : undefined;
    const events = this.#events.filter(({ at }) => !oldest || at >= timeOf(oldest)).slice(0, this.#room);
    // The host counts a call as failed until it has succeeded.
    const shown = this.#calls.filter(({ outcome }) => !this.#filter.failed || (outcome ?? 'ok') !== 'ok');
    const data = [...events, ...shown].sort((one, other) => timeOf(other) - timeOf(one));
    this.shown.value = { data, hasOlder: this.#hasOlder };
  }
}
