import { decode, encode, guessEncoding, indexOfUnit, layoutOf, SAMPLE_BYTES } from './encoding.ts';
import { type OpenFile, withRegularFile } from './regular-file.ts';

const CHUNK_BYTES = 256 * 1024;
/** The most that is returned of one line. */
const LINE_BYTES = 8 * 1024 * 1024;
/** Lines are counted for the note only while that is quick. */
const COUNT_BYTES = 8 * 1024 * 1024;

export interface LinesRequest {
  /** Lines to skip. Negative: lines before the end. */
  offset: number;
  /** 0: as many as fit. */
  limit: number;
  chars: number;
  encoding?: string | undefined;
  signal: AbortSignal;
}

export interface Lines {
  text: string;
  encoding: string;
  /** The request's, brought within the file. */
  offset: number;
  lines: number;
  /** Absent in a file too large to count. */
  total_lines?: number;
  bytes_left: number;
  /** The byte at which a line too long to return was cut. */
  cut_at_byte?: number;
}

interface Text {
  file: OpenFile;
  start: number;
  lineEnd: Buffer;
  signal: AbortSignal;
}

/** The offset after each line ending in the bytes. */
function breaksIn(bytes: Buffer, lineEnd: Buffer): number[] {
  const breaks: number[] = [];
  const unit = lineEnd.length;
  for (
    let at = indexOfUnit(bytes, lineEnd, 0, unit);
    at >= 0;
    at = indexOfUnit(bytes, lineEnd, at + unit, unit)
  ) {
    breaks.push(at + unit);
  }
  return breaks;
}

/** Passes over up to `count` lines, and says where that led and how many there were. */
async function skipLines({ file, lineEnd, signal }: Text, from: number, count: number) {
  let [position, passed] = [from, 0];
  for (let chunk = from; passed < count && chunk < file.size; chunk += CHUNK_BYTES) {
    signal.throwIfAborted();
    const breaks = breaksIn(await file.read(chunk, CHUNK_BYTES), lineEnd).slice(0, count - passed);
    passed += breaks.length;
    if (breaks.length > 0) position = chunk + Number(breaks.at(-1));
  }
  const endsUnbroken = passed < count && position < file.size;
  return endsUnbroken ? { position: file.size, passed: passed + 1 } : { position, passed };
}

/** Where the last `count` lines begin, and how many there are. */
async function lastLines({ file, start, lineEnd, signal }: Text, count: number) {
  let passed = 0;
  const chunks = Math.floor((file.size - start) / CHUNK_BYTES);
  for (let chunk = start + chunks * CHUNK_BYTES; chunk >= start; chunk -= CHUNK_BYTES) {
    signal.throwIfAborted();
    const breaks = breaksIn(await file.read(chunk, CHUNK_BYTES), lineEnd).filter(
      (at) => chunk + at < file.size,
    );
    const found = breaks[breaks.length - (count - passed)];
    if (found !== undefined) return { position: chunk + found, passed: count };
    passed += breaks.length;
  }
  return { position: start, passed: file.size > start ? passed + 1 : 0 };
}

/** Whole lines within `chars`, or else the first line alone. Every line ending becomes `\n`. */
async function page({ file, lineEnd }: Text, from: number, named: string | undefined, request: LinesRequest) {
  let bytes = await file.read(from, Math.min(4 * request.chars, 8 * LINE_BYTES));
  if (!bytes.includes(lineEnd) && from + bytes.length < file.size) bytes = await file.read(from, LINE_BYTES);
  const breaks = breaksIn(bytes, lineEnd);
  const isLineCut = breaks.length === 0 && from + bytes.length < file.size;
  const hasLastLine = from + bytes.length >= file.size && bytes.length > (breaks.at(-1) ?? 0);
  if (isLineCut || hasLastLine) breaks.push(bytes.length);
  for (let lines = Math.min(breaks.length, request.limit || breaks.length); ; ) {
    const part = bytes.subarray(0, breaks[lines - 1] ?? 0);
    const encoding = named ?? guessEncoding(part);
    const text = decode(part, encoding).replace(lineEnd.includes(13) ? /\r/g : /\r\n/g, '\n');
    if (text.length <= request.chars || lines <= 1) {
      return { text, encoding, lines, end: from + part.length, isLineCut };
    }
    lines = Math.max(1, Math.floor((lines * request.chars) / text.length));
  }
}

export const readLines = (path: string, request: LinesRequest): Promise<Lines> =>
  withRegularFile(path, async (file) => {
    const sample = await file.read(0, CHUNK_BYTES);
    const layout = layoutOf(sample.subarray(0, SAMPLE_BYTES), path, request.encoding);
    const [lf, cr] = [encode('\n', layout.encoding), encode('\r', layout.encoding)];
    const isOldMac = indexOfUnit(sample, lf, 0, lf.length) < 0 && indexOfUnit(sample, cr, 0, cr.length) >= 0;
    const text = { file, start: layout.bomBytes, lineEnd: isOldMac ? cr : lf, signal: request.signal };
    const isFromEnd = request.offset < 0;
    const { position, passed } = isFromEnd
      ? await lastLines(text, -request.offset)
      : await skipLines(text, text.start, request.offset);
    const { end, isLineCut, ...shown } = await page(text, position, layout.encoding, request);
    const canCount = !isFromEnd && !isLineCut && file.size - end <= COUNT_BYTES;
    const rest = canCount ? (await skipLines(text, end, Number.POSITIVE_INFINITY)).passed : undefined;
    return {
      ...shown,
      offset: isFromEnd ? -passed : passed,
      bytes_left: file.size - end,
      ...(rest !== undefined && { total_lines: passed + shown.lines + rest }),
      ...(isLineCut && { cut_at_byte: end }),
    };
  });
