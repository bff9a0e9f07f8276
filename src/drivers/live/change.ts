import { around, overlap, type Rect } from '../desktop/geometry.ts';
import type { Change } from './source.ts';

/** Past this many areas, one around them all costs less than a JPEG for each. */
const MAX_AREAS = 6;

function withArea(areas: readonly Rect[], area: Rect): readonly Rect[] {
  const touched = areas.filter((other) => overlap(other, area));
  if (touched.length === 0) return areas.length < MAX_AREAS ? [...areas, area] : [around([...areas, area])];
  const apart = areas.filter((other) => !touched.includes(other));
  return withArea(apart, around([...touched, area]));
}

/** Covers both, with a few areas that do not overlap. */
export function merge(earlier: Change | undefined, later: Change): Change {
  if (earlier === 'all' || later === 'all') return 'all';
  return later.reduce(withArea, earlier ?? []);
}
