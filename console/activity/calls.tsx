import { useState } from 'preact/hooks';
import { useQuery } from '../connection/use-query.ts';
import { Switch } from '../parts/panel.tsx';
import type { Filter } from './feed.ts';
import { FeedRows } from './feed-rows.tsx';
import { useFeed } from './use-feed.ts';

const PAGE_SIZE = 100;

function Choose(props: { label: string; any: string; among: string[]; onChange(choice?: string): void }) {
  return (
    <select
      class="field"
      aria-label={props.label}
      onChange={(event) => props.onChange(event.currentTarget.value || undefined)}
    >
      <option value="">{props.any}</option>
      {props.among.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

export function Calls() {
  const [filter, setFilter] = useState<Filter>({});
  const narrow = (more: Filter) => setFilter({ ...filter, ...more });
  const feed = useFeed(filter, PAGE_SIZE);
  const groups = useQuery('policy', {}).data?.groups.map(({ name }) => name) ?? [];
  const names = ['owner', ...(useQuery('tokens', {}).data?.map(({ name }) => name) ?? [])];
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <section class="panel">
      <header class="filters">
        <h2 class="visually-hidden">Calls</h2>
        <input
          type="search"
          class="field"
          aria-label="Search the history"
          placeholder="Search the history"
          onInput={(event) => narrow({ text: event.currentTarget.value.trim() || undefined })}
        />
        <Choose label="Agent" any="All agents" among={names} onChange={(name) => narrow({ name })} />
        <Choose label="Tool" any="All tools" among={groups} onChange={(group) => narrow({ group })} />
        <Switch
          label="Failures"
          on={!!filter.failed}
          onChange={(on) => narrow({ failed: on || undefined })}
        />
      </header>
      <FeedRows feed={feed} none={isFiltered ? 'Nothing matches.' : 'No agent has made a call yet.'} />
      {feed.hasOlder && (
        <p class="nothing">
          <button type="button" class="button" onClick={feed.showOlder}>
            Show older
          </button>
        </p>
      )}
    </section>
  );
}
