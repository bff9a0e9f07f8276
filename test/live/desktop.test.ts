import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { openProbePage } from '../desktop/probe-page.ts';
import { startXSession } from '../desktop/x-session.ts';
import { connectViewer, NO_MODIFIERS, useLive } from './rig.ts';

let [session, probe] = [];
beforeAll(async () => {
  session = await startXSession({ width: 1000, height: 600 });
  probe = await openProbePage(session.env);
});
afterAll(async () => {
  await probe?.close();
  await session?.stop();
});
const rig = useLive({ env: () => session.env });
beforeEach(() => Promise.all([probe.reset(), rig.console.ask('handBack')]));

const desktop = (action, args = {}) => rig.agent.call('desktop', action, { screenshot: false, ...args });
const got = (event) =>
  expect.poll(() => probe.events(event.type)).toContainEqual(expect.objectContaining(event));

test('follows the agent to the desktop, marks its click, and draws a change in its place', async () => {
  const { sees } = rig.person;
  await desktop('cursor');
  await sees('red', 0.2, 0.3);
  const viewer = await connectViewer(rig.console);
  await desktop('mouse_click', { x: 250, y: 150 });
  await expect.poll(() => viewer.messages).toContainEqual({ type: 'mark', x: 0.25, y: 0.25 });
  await probe.page.evaluate(`swatch.style.background = 'blue'`);
  await sees('blue', 0.2, 0.3);
  await sees('white', 0.05, 0.3);
  await sees('white', 0.33, 0.3);
  viewer.socket.close();
});

test('passes on the mouse, the wheel, keys, chords and pasted text, and leaves the clipboard alone', async () => {
  const { page, takeOver, click, handBack } = rig.person;
  await desktop('clipboard_set', { text: 'as it was' });
  await takeOver();
  await page.keyboard.down('Control');
  await click(0.6, 0.4);
  await page.keyboard.up('Control');
  await got({ type: 'mousedown', x: expect.closeTo(600, -1), y: expect.closeTo(240, -1), held: 'ctrl' });
  await page.mouse.wheel(0, 120);
  await got({ type: 'wheel', held: '' });
  for (const key of ['o', 'l', 'd', 'Control+a', 'Shift+N', 'Shift+Digit1', 'Space', 'x', 'Backspace'])
    await page.keyboard.press(key);
  await page.evaluate(() => navigator.clipboard.writeText('größe 日本'));
  await page.keyboard.press('Meta+v');
  await expect.poll(probe.text).toBe('N! größe 日本');
  await handBack();
  expect((await desktop('clipboard_get')).text).toContain('as it was');
});

test("releases an agent's button on takeover", async () => {
  await desktop('mouse_button', { x: 50, y: 50, state: 'down' });
  await rig.console.ask('takeOver');
  await got({ type: 'mouseup' });
});

test.each([
  ['the person hands back', () => rig.console.ask('handBack')],
  ['the viewer disconnects', (viewer) => viewer.socket.terminate()],
  ['the host is killed', async () => process.kill(await rig.sandbox.hostPid(), 'SIGKILL')],
])('releases keys and buttons when %s', async (_, leave) => {
  const viewer = await connectViewer(rig.console);
  await rig.console.ask('takeOver');
  viewer.send({
    type: 'press',
    x: 0.05,
    y: 0.1,
    button: 'left',
    clicks: 1,
    modifiers: { ...NO_MODIFIERS, shift: true },
  });
  await got({ type: 'mousedown', held: 'shift' });
  await leave(viewer);
  await got({ type: 'keyup', key: 'Shift' });
  await got({ type: 'mouseup' });
  viewer.socket.terminate();
});
