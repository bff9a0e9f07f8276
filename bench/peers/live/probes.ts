import { readdirSync, readFileSync } from 'node:fs';

/**
 * Runs in a viewer. Both handspan and noVNC put each update on their visible canvas with `drawImage`, so one
 * probe counts the frames of both and times a key to the pixel that it changes.
 */
export const PROBE = `{
  window.frameCount = 0;
  let pressedAt, awaited;
  addEventListener('keydown', (event) => { pressedAt = event.timeStamp; }, true);
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args);
    if (!this.canvas.isConnected) return;
    frameCount++;
    if (!awaited) return;
    const { x, y, channel, resolve } = awaited;
    const { data } = this.getImageData(x * this.canvas.width, y * this.canvas.height, 1, 1);
    if (data[channel] - data[2 - channel] < 100) return;
    awaited = undefined;
    resolve(performance.now() - pressedAt);
  };
  window.expectColour = (x, y, channel) => {
    window.latency = new Promise((resolve, reject) => {
      awaited = { x, y, channel, resolve };
      setTimeout(() => reject(new Error('The key changed no pixel.')), 5000);
    });
  };
}`;

/** Presses r or b, and returns the milliseconds until that place of the picture is red or blue. */
export async function keyToPixel(page, key, [x, y]) {
  await page.evaluate(`expectColour(${x}, ${y}, ${key === 'r' ? 0 : 2})`);
  await page.keyboard.press(key);
  return page.evaluate('latency');
}

function read(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The processor time of a process and all its descendants, in seconds. */
export function cpuSeconds(pid) {
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
  const own = threads.reduce(
    (sum, thread) => sum + Number(read(`${thread}/schedstat`).split(' ')[0]) / 1e9,
    0,
  );
  const children = threads.flatMap((thread) => read(`${thread}/children`).split(' ').filter(Boolean));
  return children.reduce((sum, child) => sum + cpuSeconds(child), own);
}
