import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encode } from './encoding.ts';
import { splice } from './splice.ts';

const edit = (text, old, fresh, all = false) =>
  splice(Buffer.from(text), 'utf-8', { old, new: fresh, all }).bytes.toString();

test.each([
  ['a\r\nb\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\n'],
  ['a\nb\n', 'a\r\nb', 'a\r\nx\r\nb', 'a\nx\nb\n'],
  ['a\rb\r', 'b', 'b\nc', 'a\rb\rc\r'],
  ['a\nb\r\nc', 'c', 'c\nd', 'a\nb\r\nc\r\nd'],
  ['a\r\nb\nc\r\n', 'a\nb\nc', 'A\nB\nC', 'A\r\nB\nC\r\n'],
  ['a\r\nb\r\nc\r\n', 'b\n', '', 'a\r\nc\r\n'],
  ['a', 'a', 'a\r\nb', 'a\r\nb'],
  ['a\r\nb\r\n', 'a\r\n', 'a\n', 'a\nb\r\n'],
  ['price', 'price', "$& $1 $'", "$& $1 $'"],
  ['é', 'é', 'è', 'è'],
])('in %j, replacing %j with %j gives %j', (text, old, fresh, expected) => {
  expect(edit(text, old, fresh)).toBe(expected);
});

test('overlapping occurrences are ambiguous', () => {
  expect(() => edit('aaa', 'aa', 'b')).toThrow('occurs 2 times');
});

test('with all, each replacement takes the ending of its own line', () => {
  expect(edit('x\r\nx\nx\r\n', 'x', 'y\nz', true)).toBe('y\r\nz\r\ny\nz\ny\r\nz\r\n');
});

test('an edit across any lines changes the one that differs, and no other byte', () => {
  const line = fc.record({
    text: fc.string({ unit: fc.constantFrom('a', ' ', 'é', '€', '\t', '$') }),
    ending: fc.constantFrom('\n', '\r\n', '\r'),
  });
  const encodings = fc.constantFrom('utf-8', 'utf-16le', 'utf-16be', 'windows-1252');
  fc.assert(
    fc.property(
      fc.array(line, { minLength: 1 }),
      fc.nat(),
      fc.nat(3),
      encodings,
      (lines, pick, reach, encoding) => {
        const target = pick % lines.length;
        const numbered = (mark) =>
          lines.map(({ text }, index) => `<${index}>${text}${index === target ? mark : ''}`);
        const file = (mark) =>
          encode(
            numbered(mark)
              .map((text, index) => text + lines[index].ending)
              .join(''),
            encoding,
          );
        const quote = (mark) =>
          numbered(mark)
            .slice(Math.max(0, target - reach), target + reach + 1)
            .join('\n');
        const result = splice(file('old'), encoding, { old: quote('old'), new: quote('néw'), all: false });
        expect(result).toEqual({ bytes: file('néw'), replacements: 1, line: target + 1 });
      },
    ),
  );
});
