// Replaces text within a file's own bytes. What is not replaced is never decoded, so it cannot change.
import { ActionError } from '../../core/errors.ts';
import { decode, encode, guessEncoding } from './encoding.ts';

export interface Replacement {
  old: string;
  new: string;
  all: boolean;
}

export const EDIT_BYTES = 64 * 1024 * 1024;
const MAX_REPLACEMENTS = 1_000_000;
const BREAK = /\r\n?|\n/g;

export const tooLarge = (what: string) =>
  new ActionError('too_large', {
    message: `${what}, which is the limit of an edit.`,
    next: 'Use a command such as sed.',
  });

const withPlainBreaks = (text: string) => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** A lossless view of encoded text as a string of its code units, in which `\r` and `\n` are themselves. */
function unitsOf(encoding: string) {
  const lineFeed = encode('\n', encoding);
  if (lineFeed.length > 2 || !lineFeed.includes(10)) {
    const next = 'Convert it to UTF-8 first, for example with iconv.';
    throw new ActionError('unknown_encoding', { message: `A file in ${encoding} cannot be edited.`, next });
  }
  const kind = lineFeed.length === 2 ? 'utf16le' : 'latin1';
  const inOrder = (bytes: Buffer) => (lineFeed[0] === 0 ? Buffer.from(bytes).swap16() : bytes);
  return {
    width: lineFeed.length,
    from: (bytes: Buffer) => inOrder(bytes).toString(kind),
    toBytes: (units: string) => inOrder(Buffer.from(units, kind)),
  };
}

/** Maps offsets in the text with plain breaks back to the text itself. They must be asked for in order. */
function offsetsInto(text: string): (plainOffset: number) => number {
  let [shift, pair] = [0, text.indexOf('\r\n')];
  return (plainOffset) => {
    for (; pair >= 0 && pair < plainOffset + shift; shift++) pair = text.indexOf('\r\n', pair + 2);
    return plainOffset + shift;
  };
}

/** Gives the ending of the line at an offset, or of the line before the last. Ask in order. */
function endingsIn(text: string): (offset: number) => string | undefined {
  const ahead = new RegExp(BREAK);
  let next = ahead.exec(text);
  let ending = next?.[0];
  return (offset) => {
    while (next && next.index < offset) {
      next = ahead.exec(text);
      ending = next?.[0] ?? ending;
    }
    return ending;
  };
}

/** How much two texts share at the start and, beyond that, at the end. */
function sharedEnds(one: string, other: string): [head: number, tail: number] {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
}

function occurrences(text: string, sought: string, step: number): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + step)) {
    if (found.push(at) > MAX_REPLACEMENTS) throw tooLarge('old occurs more than 1,000,000 times');
  }
  return found;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

function noMatch(text: string, old: string): ActionError {
  const firstLine = old.trim().split('\n', 1)[0]?.trim() ?? '';
  const near = firstLine ? text.indexOf(firstLine) : -1;
  return new ActionError('no_match', {
    message: 'The file does not contain old.',
    next:
      near < 0
        ? 'Read the file again with read_text and copy the text exactly.'
        : `Its first line is at line ${lineAt(text, near)}. Read from there and copy the text with its spacing.`,
  });
}

/** `bytes` come after any byte order mark. Returns the new bytes and the line of the first change. */
export function splice(bytes: Buffer, known: string | undefined, replacement: Replacement) {
  const encoding = known ?? guessEncoding(bytes);
  const units = unitsOf(encoding);
  const canHold = (text: string) => decode(encode(text, encoding), encoding) === text;
  if (!canHold(replacement.new)) {
    const stranger = [...replacement.new].find((character) => !canHold(character));
    throw new ActionError('unencodable', {
      message: `The file is in ${encoding}, which cannot hold ${JSON.stringify(stranger)}.`,
      next: 'Leave that character out, name another encoding, or write the whole file as UTF-8.',
    });
  }
  // When old and new differ in line endings alone, those are what the caller means to change.
  const isExact = withPlainBreaks(replacement.old) === withPlainBreaks(replacement.new);
  const comparable = isExact ? (text: string) => text : withPlainBreaks;
  const wholeBytes = bytes.length - (bytes.length % units.width);
  const text = units.from(bytes.subarray(0, wholeBytes));
  const plain = comparable(text);
  const old = comparable(units.from(encode(replacement.old, encoding)));
  const fresh = comparable(units.from(encode(replacement.new, encoding)));

  const found = canHold(replacement.old) ? occurrences(plain, old, replacement.all ? old.length : 1) : [];
  const [first] = found;
  if (first === undefined) throw noMatch(plain, old);
  if (found.length > 1 && !replacement.all) {
    const lines = found.slice(0, 5).map((at) => lineAt(plain, at));
    throw new ActionError('ambiguous_match', {
      message: `old occurs ${found.length} times, first at lines ${lines.join(', ')}.`,
      next: 'Add surrounding text to make it unique, or set all=true.',
      details: { count: found.length },
    });
  }

  const growth = found.length * (fresh.length - old.length) * units.width;
  if (bytes.length + growth > EDIT_BYTES) throw tooLarge('The result would be over 64 MiB');

  // Context that old and new share stays as it is, with its own line endings.
  const [head, tail] = sharedEnds(old, fresh);
  const middle = fresh.slice(head, fresh.length - tail);
  const inText = isExact ? (offset: number) => offset : offsetsInto(text);
  const endingAt = endingsIn(text);
  const givenEnding = replacement.new.match(BREAK)?.[0] ?? '\n';
  const parts: string[] = [];
  let kept = 0;
  for (const at of found) {
    const [from, to] = [inText(at + head), inText(at + old.length - tail)];
    const endings = text.slice(from, to).match(BREAK) ?? [];
    const nextEnding = () => endings.shift() ?? endingAt(from) ?? givenEnding;
    parts.push(text.slice(kept, from), isExact ? middle : middle.replaceAll('\n', nextEnding));
    kept = to;
  }
  parts.push(text.slice(kept));
  return {
    bytes: Buffer.concat([units.toBytes(parts.join('')), bytes.subarray(wholeBytes)]),
    replacements: found.length,
    line: lineAt(plain, first + head),
  };
}
