import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlap } from '../desktop/geometry.ts';
import { merge } from './change.ts';

const side = fc.integer({ min: 1, max: 300 });
const area = fc.record(
  { x: fc.integer({ min: -500, max: 2000 }), y: fc.nat(1000), width: side, height: side },
  { noNullPrototype: true },
);

test('covers every change with a few areas that do not overlap', () => {
  fc.assert(
    fc.property(fc.array(area, { maxLength: 40 }), (changes) => {
      const merged = changes.reduce((sum, one) => merge(sum, [one]), []);
      expect(merged.length).toBeLessThanOrEqual(6);
      for (const one of changes) expect(merged.flatMap((kept) => overlap(kept, one) ?? [])).toEqual([one]);
      for (const one of merged) expect(merged.filter((kept) => overlap(kept, one))).toEqual([one]);
    }),
  );
});
