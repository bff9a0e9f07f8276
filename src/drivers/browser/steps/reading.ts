import { ActionError } from '../../../core/errors.ts';
import { unlessGone } from '../cdp.ts';
import type { Operation } from '../operation.ts';
import type { PageDocument } from '../page-document.ts';
import { pageBudget, pageHeading, type Report, refsIn, reportOf } from '../report.ts';
import { formatLines, formatMatches, totalSize } from '../snapshot/format.ts';
import { type Line, markInView, readSnapshot } from '../snapshot/read.ts';
import { isGiven, nameOf, type Target, withElement } from './target.ts';

export async function snapshot(op: Operation, target: Target, offset: number | undefined, maxChars: number) {
  const isPart = isGiven(target);
  const page = await (isPart ? withElement(op, target, (root) => readSnapshot(op, root)) : readSnapshot(op));
  const { lines } = page;
  if (offset && offset >= lines.length) {
    const message = `The snapshot has only ${lines.length} lines.`;
    throw new ActionError('invalid_params', { message, next: 'Give a smaller offset, or none.' });
  }
  if (!isPart) op.tab.seen = page;
  const heading = pageHeading(page);
  const budget = pageBudget(maxChars) - heading.length;
  if (offset === undefined && totalSize(lines) > budget) await markInView(lines);
  const text = formatLines(lines, refsIn(op.tab), budget, offset);
  const others = op.tab.account.tabs.length > 1 ? ' tabs_list shows the other tabs.' : '';
  if (!text) op.notes.push(isPart ? `${nameOf(target)} shows nothing.` : `The page is empty.${others}`);
  return reportOf(op, '', `${heading}\n${text}`.trim());
}

const fold = (text: string) => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** A line's name, value and link target, without our own words around them. */
function wordsOf({ head, tail }: Line): string {
  const quote = head.indexOf('"');
  const name = quote < 0 ? '' : JSON.parse(head.slice(quote));
  const rest = tail
    .replace(/^( \[[\w=-]+\])*:?/, '')
    .replaceAll('\\n', ' ')
    .replaceAll(' | ', ' ');
  return fold(`${name} ${rest}`);
}

/** The lines in which the text begins. It may run on into the next ones, as it does across a link. */
function search(lines: Line[], text: string): number[] {
  const needle = fold(text.replaceAll(' | ', ' '));
  const words = lines.map(wordsOf);
  const unspaced = needle.replaceAll(' ', '');
  const prose = lines.map((line) =>
    wordsOf({ ...line, tail: line.tail.replace(/ -> \S+/, '') }).replaceAll(' ', ''),
  );
  return lines.flatMap((_, index) => {
    if (words[index]?.includes(needle)) return index;
    const own = prose[index] ?? '';
    const at = prose
      .slice(index, index + 5)
      .join('')
      .indexOf(unspaced);
    return at >= 0 && at < own.length && at + unspaced.length > own.length ? index : [];
  });
}

export async function find(op: Operation, text: string, offset: number, maxChars: number): Promise<Report> {
  const { lines } = await readSnapshot(op);
  const matches = search(lines, text);
  const rest = matches.slice(offset);
  const { shown, text: found } = formatMatches(lines, rest, refsIn(op.tab), pageBudget(maxChars));
  const more = shown < rest.length ? `. ${rest.length - shown} are left: find offset=${offset + shown}` : '';
  return reportOf(op, `Found ${matches.length} ${matches.length === 1 ? 'match' : 'matches'}${more}`, found);
}

export const textOf = (op: Operation, target: Target) =>
  withElement(op, target, ({ document, id }) => document.call('textOf', id));

export const htmlOf = (op: Operation, target: Target, outer: boolean) =>
  withElement(op, target, ({ document, id }) => document.call('htmlOf', id, outer));

/** The documents that a snapshot covers: none of hidden frames. Reading also opens their closed shadow roots. */
async function shownDocuments(op: Operation): Promise<{ lines: Line[]; documents: PageDocument[] }> {
  const { lines, document } = await readSnapshot(op);
  return { lines, documents: [...new Set([document, ...lines.map((line) => line.document)])] };
}

export async function markdownOf(op: Operation, target: Target): Promise<string> {
  const { documents } = await shownDocuments(op);
  if (isGiven(target)) return withElement(op, target, ({ document, id }) => document.call('markdownOf', id));
  const parts = await Promise.all(documents.map((document) => document.call('markdownOf')));
  return parts.filter(Boolean).join('\n\n---\n\n');
}

/** Whether the text is anywhere that a snapshot covers. */
export async function showsText(op: Operation, text: string): Promise<boolean> {
  const { lines, documents } = await shownDocuments(op);
  const drawn = () =>
    Promise.all(documents.map((one) => one.call('showsText', fold(text)).catch(unlessGone)));
  return search(lines, text).length > 0 || (await drawn()).includes(true);
}
