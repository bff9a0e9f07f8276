import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { browserProcesses } from '../browser/browser-processes.ts';
import { connectViewer, useLive } from './rig.ts';

const rig = useLive();
const coloured = (colour, more = '') => `<title>${colour}</title><body style="background:${colour}">${more}`;
const paint = (colour) => rig.js(`document.body.style.background = '${colour}'`);
const redness = async (jpeg) => (await sharp(jpeg).stats()).channels[0].mean;

test('starts neither a browser nor a desktop merely by being open', async () => {
  const { page, button } = rig.person;
  await page.getByText('No page is open.').waitFor();
  await button('Desktop').click();
  await page.getByText('No desktop is running.').waitFor();
  expect(browserProcesses(rig.sandbox.home)).toEqual([]);
  await button('Follow the agent').click();
});

test('opens a tab from the address bar, and the agent carries on in it', async () => {
  const { person, site } = rig;
  await person.takeOver();
  await person.go('file:///etc/hostname');
  await person.page.getByText('does not open file: addresses').waitFor();
  await person.go(site.add(coloured('red')).replace('http://', ''));
  await person.sees('red');
  await person.go(site.add(coloured('blue')));
  await person.sees('blue');
  await person.button('Back').click();
  await person.sees('red');
  await person.handBack();
  expect(await rig.js('document.title')).toBe('red');
});

test("follows the agent's tab, keeps to a pinned one, and moves on when that closes", async () => {
  const { person, call, site } = rig;
  await call('tab_new', { url: site.add(coloured('lime')) });
  await person.sees('lime');
  await person.button('red').click();
  await person.sees('red');
  await call('tab_new', { url: site.add(coloured('blue')) });
  await person.page.getByRole('button', { name: "Agent's tab: blue" }).waitFor();
  await person.sees('red');
  await call('tab_close', { index: 0 });
  await person.sees('blue');
  await person.page.getByText('Following the agent.').waitFor();
});

test('keeps up with a tab that moves to another site', async () => {
  await rig.call('navigate', { url: rig.site.add(coloured('yellow'), { host: 'other.test' }) });
  await rig.person.sees('yellow');
});

test('marks where the agent clicks', async () => {
  await rig.open(
    coloured(
      'red',
      '<button style="position:fixed;left:150px;top:400px;width:100px;height:100px">Go</button>',
    ),
  );
  await rig.person.sees('red');
  const viewer = await connectViewer(rig.console);
  const shown = rig.person.page.locator('.live-mark').waitFor();
  await rig.call('click', { selector: 'button' });
  await shown;
  await expect.poll(() => viewer.messages).toContainEqual({ type: 'mark', x: 0.25, y: 0.75 });
  viewer.socket.close();
});

test('holds frames back from a viewer that draws none, and then gives it the newest', async () => {
  await rig.open(coloured('red'));
  const slow = await connectViewer(rig.console, { draws: false });
  for (const colour of ['lime', 'yellow', 'white', 'red', 'blue']) {
    await paint(colour);
    await rig.person.sees(colour);
  }
  expect(slow.frames).toHaveLength(2);
  slow.send({ type: 'drawn' });
  await expect.poll(() => slow.frames.length).toBe(3);
  expect(await redness(slow.frames[2])).toBeLessThan(20);
  slow.socket.terminate();
  await paint('lime');
  await rig.person.sees('lime');
});

test('sends every pixel on request, and saves a capture', async () => {
  // A tab is captured for the viewer that asks most of it.
  await rig.person.button('Desktop').click();
  const { page, button, picture } = await rig.visit({ viewport: { width: 390, height: 800 } });
  const width = () => picture.evaluate((canvas) => canvas.width);
  await expect.poll(width).toBe(480);
  await button('Picture settings').click();
  await page.getByLabel('Quality').selectOption('Sharpest');
  await expect.poll(width).toBe(800);
  const [download] = await Promise.all([page.waitForEvent('download'), button('Save a capture').click()]);
  const saved = readFileSync(await download.path());
  expect(await sharp(saved).metadata()).toMatchObject({ format: 'png', width: 800, height: 600 });
  expect(await redness(saved)).toBeLessThan(20);
  await page.close();
});

test('answers a message that it cannot read, without quoting it, and carries on', async () => {
  const viewer = await connectViewer(rig.console);
  for (const junk of ['{"type":"text","text":"hunter2', '{"type":"move","x":7}', 'null'])
    viewer.socket.send(junk);
  await expect.poll(() => viewer.messages.filter(({ type }) => type === 'problem')).toHaveLength(3);
  expect(JSON.stringify(viewer.messages)).not.toContain('hunter2');
  await paint('red');
  await expect.poll(() => redness(viewer.frames.at(-1))).toBeGreaterThan(235);
  viewer.socket.close();
});

test.each([
  ['light', { width: 1280, height: 800 }],
  ['dark', { width: 390, height: 800 }],
])('passes axe in %s, watching, in control and with a dialog', async (colorScheme, viewport) => {
  const { page, takeOver, handBack, sees, click, button } = await rig.visit({ colorScheme, viewport });
  await rig.open(coloured('red', `<script>onclick = () => prompt('Name?')</script>`));
  await sees('red');
  await page.evaluate(axe.source);
  async function check() {
    const { violations } = await page.evaluate(() => window.axe.run('.live'));
    expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    expect(await page.getByLabel('Live view').count()).toBe(1);
    expect(await page.getByRole('button', { name: /take over|hand back/i }).count()).toBe(1);
  }
  await check();
  await takeOver();
  await click(0.5, 0.5);
  await page.getByRole('alertdialog').waitFor();
  await check();
  await button('Cancel').click();
  await handBack();
  await page.close();
});
