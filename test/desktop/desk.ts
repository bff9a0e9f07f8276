import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { desktopOf } from './desktop-of.ts';
import { IS_TILING } from './managers/commands.ts';
import { startXSession } from './x-session.ts';

export const FORM = ['preview', fileURLToPath(new URL('form.ui', import.meta.url))];

/** An X session and a host for the whole file, and a new agent, with no last screenshot, for each test. */
export function useDesk(options = {}) {
  const desk = {};
  let launched = [];
  beforeAll(async () => {
    desk.session = await startXSession(options);
    desk.sandbox = createSandbox({ env: desk.session.env });
  });
  beforeEach(async () => {
    Object.assign(desk, desktopOf(await desk.sandbox.stdio()));
  });
  afterEach(async () => {
    for (const { pid } of launched) {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // The test has closed it.
      }
    }
    for (const { window } of launched) {
      await desk.call('wait', { window_id: window.window_id, state: 'gone', screenshot: false });
    }
    launched = [];
    await desk.agent.close();
  });
  afterAll(async () => {
    await desk.sandbox?.dispose();
    await desk.session?.stop();
  });
  /** Launches an application, which ends with the test. */
  desk.launch = async (command, ...args) => {
    const { json } = await desk.call('launch', { command, args, timeout: 40, screenshot: false });
    launched.push(json);
    return json;
  };
  /** The same, for a test that depends on the window's size or place. */
  desk.launchFloating = async (...command) => {
    await desk.launch(...command);
    if (IS_TILING) await desk.session.run('i3-msg', 'floating enable');
  };
  return desk;
}

/** A picture's size, and where a colour is in it. */
export async function readPicture(bytes) {
  const { data, info } = await sharp(bytes).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const shows = (x, y, colour) =>
    colour.every((value, channel) => Math.abs(data[(y * width + x) * 3 + channel] - value) < 70);
  function find(colour) {
    const hits = [];
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) if (shows(x, y, colour)) hits.push({ x, y });
    const mean = (axis) => Math.round(hits.reduce((sum, hit) => sum + hit[axis], 0) / hits.length);
    return hits.length > 0 ? { x: mean('x'), y: mean('y') } : undefined;
  }
  return { width, height, shows, find };
}

/** The ref and box on the first line of a tree that starts like `button "Save"`. */
export function lineOf(tree, start) {
  const line = tree.split('\n').find((candidate) => candidate.trimStart().startsWith(`- ${start}`));
  if (!line) throw new Error(`No ${start} in:\n${tree}`);
  const box = /\[box=(.*?)\]/.exec(line)[1].split(',').map(Number);
  const [x, y, width, height] = box;
  return {
    line,
    box,
    ref: /\[ref=(e\d+)\]/.exec(line)[1],
    middle: { x: x + (width >> 1), y: y + (height >> 1) },
  };
}
