// Single pictures, for a recording. Each takes a turn like an agent's call, so it shows no later action.

import type { SharpOptions } from 'sharp';
import type { Environment } from '../../core/caller.ts';
import type { Config } from '../../core/settings/index.ts';
import { Operation } from '../browser/operation.ts';
import type { Tab } from '../browser/tab.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { around } from '../desktop/geometry.ts';
import { copyOf } from './desktop/copy-frame.ts';

type Settings = Config['screenshot'];

const NEVER = new AbortController().signal;

async function fitted(bytes: Uint8Array, settings: Settings, raw?: SharpOptions['raw']): Promise<Buffer> {
  // It takes longer to load than an agent takes to make its next call, so the first picture must not wait for it.
  const { default: sharp } = await import('sharp');
  return sharp(bytes, { raw })
    .resize(settings.max_width, settings.max_height, { fit: 'inside', withoutEnlargement: true })
    .jpeg({ quality: settings.quality })
    .toBuffer();
}

export async function tabStill(tab: Tab, settings: Settings): Promise<Buffer> {
  const capture = () =>
    tab.session.send('Page.captureScreenshot', { format: 'jpeg', quality: 90, optimizeForSpeed: true });
  const { data } = await Operation.run(tab, NEVER, capture, {});
  return fitted(Buffer.from(data, 'base64'), settings);
}

export async function desktopStill(
  desktop: Desktop,
  session: Environment,
  agent: string,
  settings: Settings,
): Promise<Buffer> {
  const { pixels, width, height } = await desktop.lock.run(agent, NEVER, async () => {
    const { screen } = (await desktop.connect(session)).driver;
    return screen.capture(around(await screen.displays()), copyOf);
  });
  return fitted(pixels, settings, { width, height, channels: 3 });
}
