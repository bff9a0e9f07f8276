import type { FunctionComponent } from 'preact';
import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';
import { route } from './route.ts';

interface SectionsProps {
  page: string;
  /** By their labels. The first is the default. */
  sections: Record<string, FunctionComponent<{ state: ConsoleState }>>;
  state: ConsoleState;
}

/** A page of several sections, each with an address of its own. */
export function Sections({ page, sections, state }: SectionsProps) {
  const labels = Object.keys(sections);
  const current = labels.find((label) => label.toLowerCase() === route.value[1]) ?? labels[0];
  const Section = sections[current ?? ''];
  return (
    <div class="page">
      <nav class="sections" aria-label={page}>
        {labels.map((label) => (
          <a key={label} href={`#/${page}/${label}`.toLowerCase()} aria-current={label === current && 'page'}>
            {label}
          </a>
        ))}
      </nav>
      {Section && <Section state={state} />}
    </div>
  );
}
