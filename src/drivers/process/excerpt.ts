import type { Output } from './child.ts';

/** Room for the line that marks a cut. */
const MARK_CHARS = 170;

export interface Excerpt {
  text: string;
  /** Where the unbroken text from the excerpt's start ends, which is where to read on. */
  next: number;
  isCut: boolean;
}

const jsonLength = (text: string) => JSON.stringify(text).length - 2;

const isContinuation = (byte: number) => (byte & 0xc0) === 0x80;

/** The offset itself, or the start of the UTF-8 character that it would split. */
function characterStart(output: Output, offset: number): number {
  const { from, to } = output.dropped;
  const hasGap = from < to;
  const isAtEdge = offset >= output.size || (hasGap && offset >= from && offset < to);
  if (!isAtEdge && !output.read(offset, offset + 1).some(isContinuation)) return offset;
  const floor = hasGap && offset > from ? Math.min(offset, to) : 0;
  const before = output.read(Math.max(floor, offset - 3), offset);
  const index = before.findLastIndex((byte) => !isContinuation(byte));
  const lead = before[index] ?? 0;
  const length = lead > 0xf4 ? 1 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc2 ? 2 : 1;
  const present = before.length - index;
  return present < length ? offset - present : offset;
}

/** The dropped range, widened to whole characters. */
function gapIn(output: Output): { from: number; to: number } | undefined {
  const { from, to } = output.dropped;
  if (from >= to) return undefined;
  const after = output.read(to, Math.min(output.size, to + 4));
  const stray = after.findIndex((byte) => !isContinuation(byte));
  return { from: characterStart(output, from), to: to + Math.max(0, stray) };
}

/** As much of the range as fits in `chars` once it is a JSON string, from one end or the other. */
function take(output: Output, from: number, to: number, chars: number, side: 'head' | 'tail') {
  for (let bytes = 3 * chars; ; ) {
    const start = side === 'tail' && to - bytes > from ? characterStart(output, to - bytes) : from;
    const end = side === 'head' && from + bytes < to ? characterStart(output, from + bytes) : to;
    const text = output.read(start, Math.max(start, end)).toString();
    const length = jsonLength(text);
    if (length <= chars || bytes === 0) return { text, start, end: Math.max(start, end) };
    bytes = Math.floor((Math.min(bytes, end - start) * chars) / length);
  }
}

/**
 * The text from an offset on, within `chars`. What does not fit is cut from the end for a `page`, and from
 * the middle for `ends`. `parameter` is the one that reads on. Until `isComplete`, half a character waits.
 */
export function excerpt(
  output: Output,
  options: { from: number; chars: number; shape: 'page' | 'ends'; parameter: string; isComplete: boolean },
): Excerpt {
  const { shape, parameter, isComplete } = options;
  const chars = Math.max(24, options.chars - MARK_CHARS);
  const end = isComplete ? output.size : characterStart(output, output.size);
  const gap = gapIn(output);
  let from = characterStart(output, Math.min(options.from, end));
  let prefix = '';
  if (gap && from >= gap.from && from < gap.to) {
    prefix = `[… ${gap.to - from} bytes were not kept: too much output …]\n`;
    from = gap.to;
  }
  const gapAhead = gap && from < gap.from ? gap : undefined;
  const headEnd = gapAhead?.from ?? end;
  const page = take(output, from, headEnd, chars, 'head');
  const isCut = page.end < end;
  if (!isCut || shape === 'page') return { text: prefix + page.text, next: page.end, isCut };
  const head = take(output, from, headEnd, Math.floor(chars / 3), 'head');
  const tail = take(output, gapAhead?.to ?? head.end, end, chars - jsonLength(head.text), 'tail');
  const lost = gapAhead ? `, of which ${gapAhead.to - gapAhead.from} were not kept` : '';
  const mark = `\n[… ${tail.start - head.end} bytes cut${lost}: get_output ${parameter}=${head.end} …]\n`;
  return { text: prefix + head.text + mark + tail.text, next: head.end, isCut: true };
}
