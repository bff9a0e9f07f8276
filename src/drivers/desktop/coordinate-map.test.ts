import fc from 'fast-check';
import { expect, it } from 'vitest';
import { coordinateMap, fitInside } from './coordinate-map.ts';
import { centre, contains } from './geometry.ts';

const side = fc.integer({ min: 1, max: 8000 });
const origin = fc.integer({ min: -8000, max: 8000 });
const area = fc.record({ x: origin, y: origin, width: side, height: side });
const fraction = fc.double({ min: 0, max: 0.9999, noNaN: true });
const bound = { width: 1280, height: 960 };

it('maps every pixel of a picture into its area, and back to itself', () => {
  fc.assert(
    fc.property(area, fraction, fraction, (shown, across, down) => {
      const size = fitInside(shown, bound);
      const pixel = { x: Math.floor(across * size.width), y: Math.floor(down * size.height) };
      const map = coordinateMap(shown, size);
      expect(contains(shown, map.pointToScreen(pixel))).toBe(true);
      expect(map.pointFromScreen(map.pointToScreen(pixel))).toEqual(pixel);
    }),
  );
});

it("hits a target through the middle of its box, if that is three of the picture's pixels across", () => {
  const large = area.filter(({ width, height }) => Math.min(width, height) > 200);
  fc.assert(
    fc.property(large, fraction, fraction, (shown, across, down) => {
      const size = fitInside(shown, bound);
      const length = Math.ceil((3 * shown.width) / size.width);
      const x = shown.x + Math.floor(across * (shown.width - length));
      const target = {
        x,
        y: shown.y + Math.floor(down * (shown.height - length)),
        width: length,
        height: length,
      };
      const map = coordinateMap(shown, size);
      expect(contains(target, map.pointToScreen(centre(map.rectFromScreen(target))))).toBe(true);
    }),
  );
});

it('finds the centre of a monitor left of the origin', () => {
  const map = coordinateMap({ x: -2560, y: -200, width: 2560, height: 1440 }, { width: 1280, height: 720 });
  expect(map.pointToScreen({ x: 640, y: 360 })).toEqual({ x: -1279, y: 521 });
});

it('shrinks to fit and never enlarges', () => {
  expect(fitInside({ width: 1920, height: 1080 }, bound)).toEqual({ width: 1280, height: 720 });
  expect(fitInside({ width: 300, height: 20 }, bound)).toEqual({ width: 300, height: 20 });
});
