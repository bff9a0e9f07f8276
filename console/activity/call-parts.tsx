import type { CallEntry } from '../../src/surfaces/console-api/messages.ts';
import { Icon } from '../parts/icon.tsx';

export const GIST_CHARS = 200;

const SEPARATOR = ' · ';

function wordsFor(name: string, value: unknown): string {
  if (value === true) return name;
  if (typeof value === 'number') return `${name} ${value}`;
  return [value || []]
    .flat()
    .map((item) => (typeof item === 'string' ? item : JSON.stringify(item)))
    .join(' ');
}

/** A call's details in a line: words as they are, and numbers and switches by name. */
export function gistOf(detail: CallEntry['detail']): string {
  const parts = Object.entries(detail).map(([name, value]) => {
    const words = wordsFor(name, value);
    return words && (name === 'args' ? ` ${words}` : SEPARATOR + words);
  });
  return parts.join('').replace(SEPARATOR, '').slice(0, GIST_CHARS);
}

const toneOf = (outcome: CallEntry['outcome']) =>
  outcome === null ? 'busy' : outcome === 'ok' ? 'ok' : 'bad';

const ICONS = { busy: 'clock', ok: 'check', bad: 'cross' } as const;

export function OutcomeIcon({ outcome }: Pick<CallEntry, 'outcome'>) {
  const tone = toneOf(outcome);
  return (
    <span class={`toned ${tone}`}>
      <Icon name={ICONS[tone]} />
    </span>
  );
}

/** Success needs no word for those who see the icon. */
export function OutcomeBadge({ outcome }: Pick<CallEntry, 'outcome'>) {
  return (
    <span class={outcome === 'ok' ? 'visually-hidden' : `badge ${toneOf(outcome)}`}>
      {outcome ?? 'pending'}
    </span>
  );
}
