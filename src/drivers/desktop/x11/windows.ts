import type { Layer, Windows } from '../driver.ts';
import { type AtomName, FURNITURE_TYPES, MENU_TYPES } from './atoms.ts';
import { type Connection, ignoreClosedWindow } from './connection.ts';
import {
  attributesOf,
  boundsOf,
  clientOf,
  describeWindow,
  focusedWindow,
  hasType,
  POINTER_ROOT,
  translate,
  treeOf,
  VIEWABLE,
} from './window-info.ts';

const INPUT_OUTPUT = 1;
const ICONIC = 3;

/** Window managers obey a pager where they would stop an application from stealing the focus. */
const FROM_PAGER = 2;
const EVERY_WORKSPACE = 0xffffffff;
/** Position the top left corner of the frame, or of the window if it has none; x, y, width and height are all given. */
const MOVE_AND_RESIZE = 1 | (0xf << 8) | (FROM_PAGER << 12);

export function openWindows(x: Connection): Windows {
  const { client, root } = x;
  const hasManager = async () => (await x.numbers(root, '_NET_SUPPORTING_WM_CHECK')).length > 0;
  const request = (window: number, type: AtomName, ...data: number[]) =>
    client.SendClientMessage(root, window, x.atom(type), 32, data);

  async function layerIfShown(id: number): Promise<Layer | undefined> {
    const { mapState, klass } = await attributesOf(x, id);
    return mapState === VIEWABLE && klass === INPUT_OUTPUT
      ? { id, bounds: await boundsOf(x, id) }
      : undefined;
  }

  async function layers(): Promise<Layer[]> {
    const { children } = await treeOf(x, root);
    const found = await Promise.all(
      children.reverse().map((id) => layerIfShown(id).catch(ignoreClosedWindow)),
    );
    return found.filter((layer) => layer !== undefined);
  }

  async function topLevels(): Promise<number[]> {
    if (await hasManager()) return x.numbers(root, '_NET_CLIENT_LIST');
    return Promise.all((await layers()).map(({ id }) => clientOf(x, id)));
  }

  return {
    layers,

    async list() {
      const [ids, focused, { children }] = await Promise.all([
        topLevels(),
        focusedWindow(x),
        treeOf(x, root),
      ]);
      const windows = await Promise.all(
        ids.map(async (id) => !(await hasType(x, id, FURNITURE_TYPES)) && describeWindow(x, id, focused)),
      );
      // The server's own order: xfwm4 leaves a new window out of `_NET_CLIENT_LIST_STACKING`.
      return windows
        .flatMap((window) => (window && !window.popup ? [window] : []))
        .sort((a, b) => children.indexOf(b.layer) - children.indexOf(a.layer));
    },

    async active() {
      const focused = await focusedWindow(x);
      return focused ? describeWindow(x, focused, focused) : undefined;
    },

    async at(point) {
      const [{ child }, focused] = await Promise.all([
        translate(x, root, root, point.x, point.y),
        focusedWindow(x),
      ]);
      return child ? describeWindow(x, await clientOf(x, child), focused) : undefined;
    },

    async isMenuOpen() {
      const areMenus = await Promise.all((await layers()).map(({ id }) => hasType(x, id, MENU_TYPES)));
      return areMenus.includes(true);
    },

    async focus({ id }) {
      if (await hasManager()) {
        const [workspace = EVERY_WORKSPACE] =
          (await x.numbers(id, '_NET_WM_DESKTOP').catch(ignoreClosedWindow)) ?? [];
        if (workspace !== EVERY_WORKSPACE) request(root, '_NET_CURRENT_DESKTOP', workspace);
        request(id, '_NET_ACTIVE_WINDOW', FROM_PAGER);
      } else {
        client.ConfigureWindow(id, { stackMode: 0 });
        client.SetInputFocus(id, POINTER_ROOT);
      }
      await x.sync();
    },

    async setState({ id }, state) {
      if (state === 'minimized') {
        request(id, 'WM_CHANGE_STATE', ICONIC);
      } else {
        const sides = [x.atom('_NET_WM_STATE_MAXIMIZED_HORZ'), x.atom('_NET_WM_STATE_MAXIMIZED_VERT')];
        request(id, '_NET_WM_STATE', 0, x.atom('_NET_WM_STATE_FULLSCREEN'), 0, FROM_PAGER);
        request(id, '_NET_WM_STATE', Number(state === 'maximized'), ...sides, FROM_PAGER);
      }
      await x.sync();
    },

    async place(window, bounds) {
      const width = Math.max(1, bounds.width - (window.bounds.width - window.content.width));
      const height = Math.max(1, bounds.height - (window.bounds.height - window.content.height));
      // A shadow that the window draws lies outside its bounds.
      const left = bounds.x + Math.min(0, window.content.x - window.bounds.x);
      const top = bounds.y + Math.min(0, window.content.y - window.bounds.y);
      if (await hasManager())
        request(window.id, '_NET_MOVERESIZE_WINDOW', MOVE_AND_RESIZE, left, top, width, height);
      else client.ConfigureWindow(window.id, { x: bounds.x, y: bounds.y, width, height });
      await x.sync();
    },
  };
}
