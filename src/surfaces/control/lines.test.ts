import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from './lines.ts';

test('lines come out whole however the bytes are chunked, and only overlong ones are dropped', () => {
  const line = fc.string({
    unit: fc.constantFrom('a', 'é', '\u2028', '\r', '😀'),
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 700 }), (texts, chunkBytes) => {
      const lines = texts.map((text) => `${text}\n`);
      const seen = [];
      const read = splitLines(400, {
        line: (bytes) => seen.push(bytes.toString()),
        tooLong: () => seen.push(null),
      });
      const bytes = Buffer.from(lines.join(''));
      for (let at = 0; at < bytes.length; at += chunkBytes) read(bytes.subarray(at, at + chunkBytes));
      expect(seen).toEqual(lines.map((text) => (Buffer.byteLength(text) > 400 ? null : text)));
    }),
  );
});
