import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { coerce } from './coerce.ts';
import { jsonSchemaOf } from './parameters.ts';

const input = z
  .object({
    text: z.string(),
    count: z.int(),
    ratio: z.number(),
    flag: z.boolean(),
    side: z.enum(['left', 'right']),
    words: z.array(z.string()),
    box: z.array(z.int()),
    env: z.record(z.string(), z.string()),
    fields: z.array(z.object({ ref: z.string(), value: z.union([z.string(), z.boolean()]) })),
  })
  .partial();
const read = (value) => coerce(value, jsonSchemaOf(input));

const valid = fc.record({
  text: fc.string(),
  count: fc.integer(),
  ratio: fc.double({ noNaN: true, noDefaultInfinity: true }).filter((ratio) => !Object.is(ratio, -0)),
  flag: fc.boolean(),
  side: fc.constantFrom('left', 'right'),
  words: fc.array(fc.string()),
  box: fc.array(fc.integer()),
  env: fc.dictionary(fc.stringMatching(/^[A-Z]+$/), fc.string()),
  fields: fc.array(fc.record({ ref: fc.string(), value: fc.oneof(fc.string(), fc.boolean()) })),
});

test('a right value is unchanged, and reads the same when sent as text', () => {
  const asText = ([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)];
  fc.assert(
    fc.property(valid, (value) => {
      expect(read(value)).toEqual(value);
      expect(read(Object.fromEntries(Object.entries(value).map(asText)))).toEqual(value);
    }),
  );
});

test('no value makes it throw', () => {
  const anything = fc.dictionary(fc.constantFrom(...Object.keys(input.shape), '__proto__'), fc.jsonValue());
  fc.assert(fc.property(anything, (value) => void expect(read(value)).toBeTypeOf('object')));
});

test.each([
  [{ text: 5, count: null, flag: '' }, { text: '5' }],
  [
    { side: ' Left', flag: 'No' },
    { side: 'left', flag: false },
  ],
  [
    { words: 'a,b', box: '1, 2' },
    { words: ['a,b'], box: [1, 2] },
  ],
  [
    { count: '0x10', ratio: '1,5', side: 'up' },
    { count: '0x10', ratio: '1,5', side: 'up' },
  ],
])('%j reads as %j', (given, expected) => {
  expect(read(given)).toEqual(expected);
});
