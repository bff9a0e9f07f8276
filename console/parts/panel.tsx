import type { ComponentChildren } from 'preact';
import type { Query } from '../connection/use-query.ts';

interface PanelProps {
  title: string;
  about?: ComponentChildren;
  controls?: ComponentChildren;
  children?: ComponentChildren;
}

export function Panel({ title, about, controls, children }: PanelProps) {
  return (
    <section class="panel">
      <header>
        <div>
          <h2>{title}</h2>
          {about && <p class="muted small">{about}</p>}
        </div>
        {controls}
      </header>
      {children}
    </section>
  );
}

interface RowsProps<Item> {
  of: Pick<Query<Item[]>, 'data' | 'error'>;
  /** Shown when there are none. */
  none: string;
  /** Returns an `li`. */
  children(item: Item): ComponentChildren;
}

/** A panel's list, or why there is none. */
export function Rows<Item>({ of: { data, error }, none, children }: RowsProps<Item>) {
  if (data?.length && !error) return <ul>{data.map(children)}</ul>;
  return <p class="nothing">{error ?? (data ? none : 'Loading…')}</p>;
}

export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <label class="switch">
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
