import type { Layer, WindowInfo } from './driver.ts';
import { contains, type Point, type Rect, type Size, samePoint } from './geometry.ts';

/** An agent's last screenshot: what its coordinates mean, and what it believes is on screen. */
export interface View {
  area: Rect;
  size: Size;
  /** Of the picture, to tell when nothing has changed. */
  digest: string;
  layers: Layer[];
  activeLayer: number | undefined;
  /** Applications that the agent has since sent input to, and whose windows it expects to change. */
  touched: Set<number>;
}

/** The layers over a point, down to the one that takes clicks. Those above it let clicks through. */
function stackAt(layers: readonly Layer[], point: Point, target: number | undefined): Layer[] {
  const stack = layers.filter((layer) => contains(layer.bounds, point));
  return stack.slice(0, stack.findIndex((layer) => layer.id === target) + 1 || stack.length);
}

/** Whether a click at this point would reach what the agent saw there, or has brought there itself. */
export function isAsSeen(
  view: View,
  point: Point,
  layers: readonly Layer[],
  target: WindowInfo | undefined,
): boolean {
  if (target && view.touched.has(target.application)) return true;
  const now = stackAt(layers, point, target?.layer);
  // The agent's own input may have closed what was in front.
  const remaining =
    view.touched.size > 0
      ? view.layers.filter(({ id }) => layers.some((layer) => layer.id === id))
      : view.layers;
  const then = stackAt(remaining, point, target?.layer);
  return (
    now.length === then.length &&
    now.every(({ id, bounds }, index) => then[index]?.id === id && samePoint(then[index].bounds, bounds))
  );
}
