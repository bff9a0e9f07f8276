import { diffArrays } from 'diff';
import { clipped, formatLine, parentsOf, type RefOf, totalSize } from './format.ts';
import type { Line } from './read.ts';

/** Beyond this many edits the new page says more than the difference would. */
const MOST_EDITS = 600;
const LISTED_GONE = 8;

const identity = (line: Line) => `${line.document.name}:${line.id}`;

const isSame = (a: Line, b: Line) =>
  a.head === b.head && a.tail === b.tail && (!a.hasRef || (a.id === b.id && a.document === b.document));

/** Copies of the chosen lines, nested only within one another. */
function extract(page: Line[], chosen: Line[]): Line[] {
  const wanted = new Set(chosen);
  const parents = parentsOf(page);
  const depthsWithin: number[] = [];
  return page.flatMap((line, index) => {
    const depth = depthsWithin[parents[index] ?? -1] ?? 0;
    depthsWithin[index] = wanted.has(line) ? depth + 1 : depth;
    return wanted.has(line) ? { ...line, depth } : [];
  });
}

/** What is different, '' if nothing is, or nothing if the page is better shown afresh. */
export function formatChanges(
  before: Line[],
  after: Line[],
  refOf: RefOf,
  budget: number,
): string | undefined {
  const parts = diffArrays(before, after, { comparator: isSame, maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const added = extract(
    after,
    parts.flatMap((part) => (part.added ? part.value : [])),
  );
  const changed = new Set(added.map(identity));
  const removed = parts
    .flatMap((part) => (part.removed ? part.value : []))
    .filter((line) => !changed.has(identity(line)));
  const gone = extract(before, removed).filter(({ depth }) => depth === 0);
  const shown = added.map((line) => clipped(line, budget / 4));
  const listed = gone.slice(0, LISTED_GONE).map(({ head, tail, ...line }) => ({
    ...line,
    head: (head + tail).replace(/^(.{100}).+/s, '$1…'),
    tail: '',
    hasRef: false,
    focused: false,
  }));
  const size = totalSize(shown) + totalSize(listed);
  if (size > budget || (removed.length > LISTED_GONE && size > totalSize(after))) return undefined;
  const format = (lines: Line[]) => lines.map((line) => formatLine(line, refOf));
  return [
    ...(shown.length ? ['New or changed:', ...format(shown)] : []),
    ...(listed.length ? ['Gone:', ...format(listed)] : []),
    ...(gone.length > listed.length ? [`… and ${gone.length - listed.length} more`] : []),
  ].join('\n');
}
