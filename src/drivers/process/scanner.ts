import type { Output } from './child.ts';
import type { Pattern } from './pattern.ts';

/** The longest match that is sure to be found. */
const OVERLAP_BYTES = 4096;
/** Keeps ^ and $ from matching where a slice merely begins or ends. */
const EDGE = '_';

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
    const text = this.#output.read(from, to).toString();
    if (this.#pattern.test(`${from > start ? EDGE : ''}${text}${to < size ? EDGE : ''}`)) return 'found';
    this.#scanned = Math.min(to, settled);
    return to < size ? 'more' : 'caught up';
  }
}
