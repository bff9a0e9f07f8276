import type { Point, Rect, Size } from './geometry.ts';

/** Converts between the pixels of a picture and those of the screen area that it shows. */
export interface CoordinateMap {
  /** The screen pixel in the middle of a picture's pixel. */
  pointToScreen(point: Point): Point;
  pointFromScreen(point: Point): Point;
  rectToScreen(rect: Rect): Rect;
  rectFromScreen(rect: Rect): Rect;
}

type Axis = (value: number) => number;

/** Rounds the edges, not the size, so that neighbours stay neighbours. */
function mapRect(rect: Rect, mapX: Axis, mapY: Axis): Rect {
  const x = Math.round(mapX(rect.x));
  const y = Math.round(mapY(rect.y));
  return {
    x,
    y,
    width: Math.max(1, Math.round(mapX(rect.x + rect.width)) - x),
    height: Math.max(1, Math.round(mapY(rect.y + rect.height)) - y),
  };
}

const mapPoint = ({ x, y }: Point, mapX: Axis, mapY: Axis): Point => ({
  x: Math.floor(mapX(x + 0.5)),
  y: Math.floor(mapY(y + 0.5)),
});

export function coordinateMap(area: Rect, picture: Size): CoordinateMap {
  const toX: Axis = (x) => area.x + (x * area.width) / picture.width;
  const toY: Axis = (y) => area.y + (y * area.height) / picture.height;
  const fromX: Axis = (x) => ((x - area.x) * picture.width) / area.width;
  const fromY: Axis = (y) => ((y - area.y) * picture.height) / area.height;
  return {
    pointToScreen: (point) => mapPoint(point, toX, toY),
    pointFromScreen: (point) => mapPoint(point, fromX, fromY),
    rectToScreen: (rect) => mapRect(rect, toX, toY),
    rectFromScreen: (rect) => mapRect(rect, fromX, fromY),
  };
}

export const screenPixels = coordinateMap({ x: 0, y: 0, width: 1, height: 1 }, { width: 1, height: 1 });

/** Shrinks to fit, keeping the shape. Never enlarges. */
export function fitInside({ width, height }: Size, bound: Size): Size {
  const scale = Math.min(1, bound.width / width, bound.height / height);
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}
