import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseChord } from './keys.ts';

test.each([
  ['ctrl + SHIFT + k', ['Control', 'Shift', 'K']],
  ['Control+A', ['Control', 'a']],
  ['Shift+Digit1', ['Shift', '!']],
  ['Control++', ['Control', '+']],
  ['+', ['+']],
  ['Space', [' ']],
  ['esc', ['Escape']],
])('reads %j', (chord, keys) => {
  expect(parseChord(chord).map(({ key }) => key)).toEqual(keys);
});

test('any character is a key that types it', () => {
  const printable = fc
    .string({ unit: 'binary', minLength: 1, maxLength: 1 })
    .filter((one) => /^[^\s\p{C}]$/u.test(one));
  fc.assert(fc.property(printable, (character) => parseChord(character)[0].text === character));
});
