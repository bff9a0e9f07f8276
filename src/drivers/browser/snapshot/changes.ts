import { diffArrays } from 'diff';
import { clipped, formatLine, type RefOf, totalSize } from './format.ts';
import type { Line } from './read.ts';

/** Beyond this many edits the new page says more than the difference would. */
const MOST_EDITS = 600;
const LISTED_GONE = 8;

const identity = (line: Line) => `${line.document.name}:${line.id}`;

const isSame = (a: Line, b: Line) =>
  a.head === b.head && a.tail === b.tail && (!a.hasRef || (a.id === b.id && a.document === b.document));

/** Keeps the nesting among the lines that are shown. */
function indented(lines: Line[], refOf: RefOf): string[] {
  const open: number[] = [];
  return lines.map((line) => {
    while ((open.at(-1) ?? -1) >= line.depth) open.pop();
    return formatLine(line, refOf, open.push(line.depth) - 1);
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
  const added = parts
    .flatMap((part) => (part.added ? part.value : []))
    .map((line) => clipped(line, budget / 4));
  const changed = new Set(added.map(identity));
  const gone = parts
    .flatMap((part) => (part.removed ? part.value : []))
    .filter((line) => !changed.has(identity(line)));
  const listed = gone
    .slice(0, LISTED_GONE)
    .map((line) => ({ ...clipped(line, 80), hasRef: false, focused: false }));
  const size = totalSize(added) + totalSize(listed);
  if (size > budget || (gone.length > LISTED_GONE && size > totalSize(after))) return undefined;
  return [
    ...(added.length ? ['New or changed:', ...indented(added, refOf)] : []),
    ...(gone.length ? ['Gone:', ...indented(listed, refOf)] : []),
    ...(gone.length > listed.length ? [`… and ${gone.length - listed.length} more lines`] : []),
  ].join('\n');
}
