const NEWLINE = 10;
/** How much of each end of an overlong line is kept, to tell which request it was. */
const END_BYTES = 256;

export interface LineReader {
  /** The line keeps its newline, so that it can be passed on without a copy. */
  line(line: Buffer): void;
  tooLong(head: string, tail: string): void;
}

/**
 * Splits chunks into lines in linear time and bounded memory. `node:readline` has no bound, and also
 * splits at U+2028, which JSON leaves unescaped.
 */
export function splitLines(maxBytes: number, reader: LineReader): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let bytes = 0;
  let head = '';

  function add(part: Buffer): void {
    parts.push(part);
    bytes += part.length;
    if (bytes <= maxBytes) return;
    const all = Buffer.concat(parts);
    head ||= all.toString('utf8', 0, END_BYTES);
    parts = [Buffer.from(all.subarray(-END_BYTES))];
  }

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end + 1));
      start = end + 1;
      const line = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
      const overlongHead = head;
      [parts, bytes, head] = [[], 0, ''];
      if (overlongHead) reader.tooLong(overlongHead, line.toString());
      else reader.line(line);
    }
    if (start < chunk.length) add(chunk.subarray(start));
  };
}
