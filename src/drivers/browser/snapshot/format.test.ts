import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatLines } from './format.ts';

const shapes = fc.array(
  fc.record({ deeper: fc.integer({ min: -3, max: 1 }), chars: fc.nat(900), inView: fc.boolean() }),
  {
    minLength: 1,
    maxLength: 150,
    size: 'max',
  },
);
const pages = shapes.map((all) => {
  let depth = -1;
  return all.map(({ deeper, chars, inView }, id) => {
    depth = Math.min(5, Math.max(0, depth + deeper));
    return { id, depth, inView, head: `line${id}.`, tail: 'x'.repeat(chars), hasRef: id % 2 === 0 };
  });
});
const budgets = fc.integer({ min: 1500, max: 9000 });
const refOf = ({ id }) => `e${100_000 + id}`;

test('a first view keeps within its budget', () => {
  fc.assert(
    fc.property(pages, budgets, (lines, budget) => formatLines(lines, refOf, budget).length <= budget),
  );
});

test('following the offsets shows every line', () => {
  fc.assert(
    fc.property(pages, budgets, (lines, budget) => {
      let seen = '';
      for (let offset = '0'; offset; ) {
        const part = formatLines(lines, refOf, budget, Number(offset));
        expect(part.length).toBeLessThanOrEqual(budget);
        seen += part;
        offset = /offset=(\d+)$/.exec(part)?.[1];
      }
      expect(lines.filter(({ head }) => !seen.includes(head))).toEqual([]);
    }),
  );
});
