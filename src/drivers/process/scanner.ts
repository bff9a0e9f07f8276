import type { Output } from './child.ts';
import type { Pattern } from './pattern.ts';

const OVERLAP_BYTES = 4096;
const NEWLINE = 10;

/** Looks through one stream as it grows, a slice at a time. */
export class Scanner {
  readonly #output: Output;
  readonly #pattern: Pattern;
  readonly #start: () => number;
  #scanned = 0;

  constructor(output: Output, pattern: Pattern, start: () => number) {
    this.#output = output;
    this.#pattern = pattern;
    this.#start = start;
  }

  step(): 'found' | 'more' | 'caught up' {
    const { size, settled, dropped } = this.#output;
    const start = Math.min(this.#start(), size);
    let from = Math.max(start, this.#scanned - OVERLAP_BYTES);
    const hasGap = dropped.from < dropped.to && from < dropped.to;
    if (hasGap && Math.max(from, this.#scanned) >= dropped.from) from = dropped.to;
    const limit = hasGap && from < dropped.from ? dropped.from : size;
    const reach = Math.max(from, this.#scanned) + this.#pattern.sliceBytes;
    const to = reach < settled ? Math.min(reach, limit) : limit;
    const bytes = this.#output.read(from, to);
    // Whole lines only, so that ^ and $ do not match at the edge of a slice. A long line is taken as it is.
    const lineStart = from > start ? bytes.subarray(0, OVERLAP_BYTES / 2).indexOf(NEWLINE) + 1 : 0;
    const lastBreak = bytes.lastIndexOf(NEWLINE);
    const lineEnd = to < size && lastBreak > bytes.length - OVERLAP_BYTES / 2 ? lastBreak : bytes.length;
    if (this.#pattern.test(bytes.toString('utf8', lineStart, lineEnd))) return 'found';
    this.#scanned = Math.min(to, settled);
    return to < size ? 'more' : 'caught up';
  }
}
