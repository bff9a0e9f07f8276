import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { ActionError } from '../../core/errors.ts';

export const LEGACY = 'windows-1252';
export const SAMPLE_BYTES = 8192;

/** How a text file is laid out. `encoding` is absent where only its non-ASCII bytes can tell. */
export interface Layout {
  encoding?: string | undefined;
  bomBytes: number;
}

const BOMS = {
  'utf-8': 'efbbbf',
  'utf-32le': 'fffe0000',
  'utf-32be': '0000feff',
  'utf-16le': 'fffe',
  'utf-16be': 'feff',
};

/** UTF-16 without a mark: alphabetic text has a zero in most high bytes and no control code. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  return ['utf-16le', 'utf-16be'].find((encoding) => {
    const text = iconv.decode(sample, encoding);
    return !/[^\P{Cc}\s]/u.test(text) && text.replace(/[^\s -ÿ]/g, '').length > text.length / 2;
  });
}

/** From the file's first bytes. A byte order mark beats the caller's word. */
export function layoutOf(sample: Buffer, path: string, named: string | undefined): Layout {
  if (named !== undefined && !iconv.encodingExists(named)) {
    const next = 'Use a name such as utf-8, utf-16le, windows-1251 or shift_jis.';
    throw new ActionError('unknown_encoding', { message: `Unknown encoding: ${named}`, next });
  }
  const start = sample.toString('hex', 0, 4);
  const marked = Object.entries(BOMS).find(([, bom]) => start.startsWith(bom));
  if (marked) return { encoding: marked[0], bomBytes: marked[1].length / 2 };
  if (named || !sample.includes(0)) return { encoding: named, bomBytes: 0 };
  const encoding = unmarkedUtf16(sample);
  // A log or an export may hold a stray NUL. Binary data is full of control bytes.
  const controls = sample.filter((byte) => byte < 8 || (byte > 13 && byte < 27)).length;
  if (encoding || controls < sample.length / 25) return { encoding, bomBytes: 0 };
  throw new ActionError('not_text', {
    message: `This file is not text: ${path}`,
    next: 'Use read for its bytes, or name its encoding.',
  });
}

/** UTF-8 with a stray byte is still UTF-8. A legacy encoding almost never forms a valid sequence. */
export function guessEncoding(bytes: Buffer): string {
  if (isUtf8(bytes)) return 'utf-8';
  const text = bytes.toString();
  const first = text.search(/\P{ASCII}/u);
  const foreign = text.slice(first, first + 1_000_000).replace(/\p{ASCII}+/gu, '');
  return foreign.replaceAll('\ufffd', '').length * 2 >= foreign.length ? 'utf-8' : LEGACY;
}

export const decode = (bytes: Buffer, encoding: string): string =>
  iconv.decode(bytes, encoding, { stripBOM: false });

export const encode = (text: string, encoding = 'utf-8'): Buffer =>
  iconv.encode(text, encoding, { addBOM: false });

/** `indexOf` for encoded text, in which a match must begin on a whole code unit. */
export function indexOfUnit(bytes: Buffer, sought: Buffer, from: number, unit: number): number {
  let index = bytes.indexOf(sought, from);
  while (index > 0 && index % unit !== 0) index = bytes.indexOf(sought, index + 1);
  return index;
}
