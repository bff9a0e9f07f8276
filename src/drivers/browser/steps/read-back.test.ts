import { expect, test } from 'vitest';
import { isReformatted } from './read-back.ts';

test.each([
  ['5551234', '(555) 123-4', true],
  ['1250', '$1,250.00', true],
  ['ab12', 'AB 12', true],
  ['12.50', '1250', false],
  ['1250', '12.50', false],
  ['-5', '5', false],
  ['a@b.c', 'ab.c', false],
  ['...', '', false],
  ['if (a) {\n}', 'if (a) {\n}\n}', false],
])('%j shown as %j is the same value: %s', (wanted, held, same) => {
  expect(isReformatted(wanted, held)).toBe(same);
});
