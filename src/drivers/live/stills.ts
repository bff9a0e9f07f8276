// Single pictures, for a recording. Each takes a turn like an agent's call, so it shows no later action.

import sharp from 'sharp';
import type { Environment } from '../../core/caller.ts';
import type { Config } from '../../core/settings/index.ts';
import { Operation } from '../browser/operation.ts';
import type { Tab } from '../browser/tab.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { around } from '../desktop/geometry.ts';

type Settings = Config['screenshot'];

const NEVER = new AbortController().signal;

const fitted = (picture: ReturnType<typeof sharp>, { max_width, max_height, quality }: Settings) =>
  picture
    .resize(max_width, max_height, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality })
    .toBuffer();

export async function tabStill(tab: Tab, settings: Settings): Promise<Buffer> {
  const capture = () =>
    tab.session.send('Page.captureScreenshot', { format: 'jpeg', quality: 90, optimizeForSpeed: true });
  const { data } = await Operation.run(tab, NEVER, capture, {});
  return fitted(sharp(Buffer.from(data, 'base64')), settings);
}

export async function desktopStill(
  desktop: Desktop,
  session: Environment,
  agent: string,
  settings: Settings,
): Promise<Buffer> {
  const { pixels, width, height } = await desktop.lock.run(agent, NEVER, async () => {
    const { screen } = (await desktop.connect(session)).driver;
    return screen.capture(around(await screen.displays()));
  });
  return fitted(sharp(pixels, { raw: { width, height, channels: 3 } }), settings);
}
