import type { Segment } from 'x11';
import { ActionError } from '../../../core/errors.ts';
import type { Screen } from '../driver.ts';
import { overlap, type Rect, sameRect } from '../geometry.ts';
import type { Connection } from './connection.ts';
import { toFrame } from './pixels.ts';
import { boundsOf } from './window-info.ts';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const BOUNDING_BOX = 2;

export async function openScreen(x: Connection): Promise<Screen> {
  const { client, root } = x;
  const { root_depth: depth, root_visual, depths } = x.screen;
  const visual = depths[depth]?.[root_visual];
  const bitsPerPixel = x.display.format[depth]?.bits_per_pixel;
  if (!visual?.red_mask || !bitsPerPixel) {
    throw new ActionError('display_unsupported', {
      message: `The display ${x.name} uses a colour palette, which handspan cannot read.`,
      next: 'Start its X server with a depth of 24.',
    });
  }
  const [damage, xinerama, shm] = await Promise.all([
    x.extension('damage'),
    x.extension('xinerama').catch(() => undefined),
    x.extension('shm').catch(() => undefined),
  ]);
  const { width, height } = await boundsOf(x, root);
  // Shared memory is four times as fast as the socket, but a remote or sandboxed server cannot use it.
  const segment = await (shm &&
    x.ask<Segment>((done) => shm.createSegment(width * height * 4, done)).catch(() => {}));
  let segmentInUse = false;
  x.client.once('lost', () => segment?.detach());

  const capture: Screen['capture'] = async (area, use) => {
    const rect = [root, area.x, area.y, area.width, area.height] as const;
    if (!segment || segmentInUse || area.width * area.height * 4 > segment.size) {
      const { data } = await x.ask<{ data: Buffer }>((done) =>
        client.GetImage(Z_PIXMAP, ...rect, ALL_PLANES, done),
      );
      return use(toFrame(data, area, bitsPerPixel, visual));
    }
    segmentInUse = true;
    try {
      await x.ask((done) => segment.getImage(...rect, ALL_PLANES, Z_PIXMAP, 0, done));
      return await use(toFrame(segment.buffer, area, bitsPerPixel, visual));
    } finally {
      segmentInUse = false;
    }
  };

  return {
    capture,

    async displays() {
      const [whole, monitors = []] = await Promise.all([
        boundsOf(x, root),
        xinerama && x.ask<Rect[]>((done) => xinerama.QueryScreens(done)),
      ]);
      const shown = monitors.flatMap((monitor) => overlap(monitor, whole) ?? []);
      // A mirrored monitor is listed again.
      const distinct = shown.filter(
        (rect, index) => shown.findIndex((other) => sameRect(rect, other)) === index,
      );
      return distinct.length > 0 ? distinct : [whole];
    },

    watch(onDraw) {
      const id = client.AllocID();
      // A new damage object starts by reporting all of its window.
      let primed = false;
      const stop = x.listen((event) => {
        if (event.name !== 'DamageNotify' || event.damage !== id) return;
        const { x: left, y: top, w, h } = event.area;
        damage.Subtract(id, 0, 0);
        if (primed) onDraw({ x: left, y: top, width: w, height: h });
      });
      damage.Create(id, root, BOUNDING_BOX);
      damage.Subtract(id, 0, 0);
      client.GetInputFocus(() => {
        primed = true;
        return true;
      });
      return () => {
        stop();
        damage.Destroy(id);
        client.GetInputFocus(() => {
          client.ReleaseID(id);
          return true;
        });
      };
    },
  };
}
