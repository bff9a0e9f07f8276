import type { Layer, WindowInfo } from '../driver.ts';
import type { Rect } from '../geometry.ts';
import type { AtomName } from './atoms.ts';
import { type Connection, ignoreClosedWindow } from './connection.ts';

export const VIEWABLE = 2;
const NO_FOCUS = 0;
export const POINTER_ROOT = 1;

type Geometry = { xPos: number; yPos: number; width: number; height: number; borderWidth: number };
type Attributes = { mapState: number; klass: number; overrideRedirect: number };

export const treeOf = (x: Connection, window: number) =>
  x.ask<{ parent: number; children: number[] }>((done) => x.client.QueryTree(window, done));

export const attributesOf = (x: Connection, window: number) =>
  x.ask<Attributes>((done) => x.client.GetWindowAttributes(window, done));

export const translate = (x: Connection, from: number, to: number, left: number, top: number) =>
  x.ask<{ child: number; destX: number; destY: number }>((done) =>
    x.client.TranslateCoordinates(from, to, left, top, done),
  );

/** Within its parent, border included. */
export async function boundsOf(x: Connection, window: number): Promise<Rect> {
  const { xPos, yPos, width, height, borderWidth } = await x.ask<Geometry>((done) =>
    x.client.GetGeometry(window, done),
  );
  return { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
}

/** The child of the root that holds this window: its frame, where it has one. */
async function layerOf(x: Connection, window: number): Promise<Layer> {
  const [{ parent }, bounds] = await Promise.all([treeOf(x, window), boundsOf(x, window)]);
  return parent === x.root || parent === 0 ? { id: window, bounds } : layerOf(x, parent);
}

/** The application's own window within a frame, which the window manager marks with `WM_STATE`. */
async function managedWithin(x: Connection, windows: number[]): Promise<number | undefined> {
  if (windows.length === 0) return undefined;
  const states = await Promise.all(windows.map((window) => x.numbers(window, 'WM_STATE')));
  const managed = windows.find((_, index) => states[index]?.length);
  if (managed) return managed;
  const trees = await Promise.all(windows.map((window) => treeOf(x, window)));
  return managedWithin(
    x,
    trees.flatMap((tree) => tree.children),
  );
}

export const clientOf = async (x: Connection, layer: number): Promise<number> =>
  (await managedWithin(x, [layer]).catch(ignoreClosedWindow)) ?? layer;

/** The application's own window around a part of it. */
async function clientAround(x: Connection, window: number): Promise<number | undefined> {
  const [state, { parent }] = await Promise.all([x.numbers(window, 'WM_STATE'), treeOf(x, window)]);
  if (state.length > 0) return window;
  if (parent !== x.root && parent !== 0) return clientAround(x, parent);
  // When no application has the focus, a window manager parks it on a window of its own, off the screen.
  const bounds = await boundsOf(x, window);
  return bounds.x + bounds.width > 0 ? window : undefined;
}

/** The top-level window that keys go to. */
export async function focusedWindow(x: Connection): Promise<number | undefined> {
  const { focus } = await x.ask<{ focus: number }>((done) => x.client.GetInputFocus(done));
  if (focus === NO_FOCUS) return undefined;
  if (focus !== POINTER_ROOT && focus !== x.root) return clientAround(x, focus).catch(ignoreClosedWindow);
  // With the focus on the root, as when no window manager runs, keys follow the pointer.
  const { child } = await x.ask<{ child: number }>((done) => x.client.QueryPointer(x.root, done));
  return child ? clientOf(x, child) : undefined;
}

export async function hasType(x: Connection, window: number, wanted: readonly AtomName[]): Promise<boolean> {
  const types = await x.numbers(window, '_NET_WM_WINDOW_TYPE').catch(ignoreClosedWindow);
  return wanted.some((type) => types?.includes(x.atom(type)));
}

/** How far the visible window reaches past its own edges: out by a frame, or in by a shadow that it draws itself. */
async function marginsOf(x: Connection, window: number): Promise<number[]> {
  const [frame, shadow] = await Promise.all([
    x.numbers(window, '_NET_FRAME_EXTENTS'),
    x.numbers(window, '_GTK_FRAME_EXTENTS'),
  ]);
  return shadow.some(Boolean) ? shadow.map((width) => -width) : frame;
}

async function titleOf(x: Connection, window: number): Promise<string> {
  const [modern, old] = await Promise.all([
    x.property(window, '_NET_WM_NAME'),
    x.property(window, 'WM_NAME'),
  ]);
  const { type, data } = modern.data.length > 0 ? modern : old;
  return data.toString(type === x.atom('STRING') ? 'latin1' : 'utf8');
}

/** The server gives each connection its own range of ids. */
export const applicationOf = (x: Connection, window: number): number => window & ~x.display.resource_mask;

/** Nothing if the window has closed. */
export async function describeWindow(
  x: Connection,
  id: number,
  focused: number | undefined,
): Promise<WindowInfo | undefined> {
  const facts = await Promise.all([
    layerOf(x, id),
    titleOf(x, id),
    x.property(id, 'WM_CLASS'),
    x.numbers(id, '_NET_WM_PID'),
    x.numbers(id, '_NET_WM_STATE'),
    marginsOf(x, id),
    x.ask<Geometry>((done) => x.client.GetGeometry(id, done)),
    translate(x, id, x.root, 0, 0),
    attributesOf(x, id),
  ]).catch(ignoreClosedWindow);
  if (!facts) return undefined;
  const [layer, title, classes, [pid], states, margins, { width, height }, origin, attributes] = facts;
  const content = { x: origin.destX, y: origin.destY, width, height };
  const [left = 0, right = 0, top = 0, bottom = 0] = margins;
  const framed = {
    x: content.x - left,
    y: content.y - top,
    width: width + left + right,
    height: height + top + bottom,
  };
  // Only the title bar shows of a window that is rolled up, or still flying back from the task bar.
  const isRolledUp = layer.bounds.height <= top + bottom;
  return {
    id,
    layer: layer.id,
    application: applicationOf(x, id),
    pid,
    title,
    className: classes.data.toString().split('\0')[1] ?? '',
    // i3 gives no margins. Where they are given they are better, since some frames have invisible borders.
    bounds: margins.length > 0 ? framed : layer.bounds,
    content,
    active: id === focused,
    maximized: states.includes(x.atom('_NET_WM_STATE_MAXIMIZED_VERT')),
    hidden: isRolledUp || attributes.mapState !== VIEWABLE || states.includes(x.atom('_NET_WM_STATE_HIDDEN')),
    popup: attributes.overrideRedirect !== 0,
  };
}
