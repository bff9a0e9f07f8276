import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Connection } from '../../src/drivers/desktop/x11/connection.ts';
import { FORM, readPicture, useDesk } from './desk.ts';
import { desktopOf } from './desktop-of.ts';
import { IS_TILING } from './managers/commands.ts';
import { openProbePage } from './probe-page.ts';

const PINK = [200, 30, 90];
const GREEN = [0, 200, 0];
const desk = useDesk();
let probe;
let x;

/** Keys and buttons that the X server has down. */
async function held() {
  const keys = await x.ask((done) => x.client.QueryKeymap(done));
  const { keyMask } = await x.ask((done) => x.client.QueryPointer(x.root, done));
  return keys.some(Boolean) || keyMask !== 0;
}

beforeAll(async () => {
  probe = await openProbePage(desk.session.env, { args: ['--force-renderer-accessibility'] });
  x = await Connection.open(desk.session.env);
});

beforeEach(async () => {
  await desk.call('wait', { title: 'Probe page', screenshot: false });
  await desk.call('focus_window', { title: 'Probe page', screenshot: false });
  await expect.poll(() => probe.page.evaluate('innerHeight')).toBe(1080);
  await probe.reset();
  // Without a caret, the page is still.
  await probe.page.evaluate(() => document.activeElement.blur());
});

afterAll(async () => {
  x?.close();
  await probe?.close();
});

describe('screenshots', () => {
  it('state their size and scale, and set what coordinates mean', async () => {
    await desk.call('mouse_click', { x: 150, y: 150, screenshot: false });
    const shot = await desk.call('wait');
    expect(await readPicture(shot.images[0])).toMatchObject({ width: 1280, height: 720 });
    expect(shot.text).toContain('1280x720, scale 0.6667');
    const clicked = await desk.call('mouse_click', { x: 100, y: 120 });
    expect(clicked.content[0].text).toBe('Clicked at (100, 120) button=left clicks=1');
    expect((await desk.call('cursor')).json).toEqual({ x: 100, y: 120 });
    await desk.call('mouse_click', { x: 100, y: 120, space: 'screen' });
    expect(await probe.events('mousedown')).toMatchObject([
      { x: 150, y: 150 },
      { x: 150, y: 180 },
      { x: 100, y: 120 },
    ]);
  });

  it('belong to each agent alone', async () => {
    const other = desktopOf(await desk.sandbox.stdio());
    await desk.call('screenshot');
    await other.call('mouse_move', { x: 300, y: 300, screenshot: false });
    expect((await other.call('cursor')).json).toEqual({ x: 300, y: 300 });
    expect((await desk.call('cursor')).json).toEqual({ x: 200, y: 200 });
  });

  it('do not change coordinates for a token that counts in screen pixels', async () => {
    const token = await desk.sandbox.token('native', '--space', 'screen');
    const gateway = await desk.sandbox.serve();
    const native = desktopOf(await gateway.http(token));
    await native.call('screenshot');
    await native.call('mouse_click', { x: 1800, y: 1000 });
    expect(await probe.events('mousedown')).toMatchObject([{ x: 1800, y: 1000 }]);
    await native.agent.close();
    await gateway.stop();
  });

  it('of a region keep that region through later inputs', async () => {
    const { images } = await desk.call('screenshot', { region: [90, 90, 100, 50] });
    expect(await readPicture(images[0])).toMatchObject({ width: 100, height: 50 });
    await desk.call('mouse_click', { x: 20, y: 30 });
    await desk.call('mouse_click', { x: 60, y: 30 });
    expect(await probe.events('mousedown')).toMatchObject([
      { x: 110, y: 120 },
      { x: 150, y: 120 },
    ]);
    expect(await desk.fail('mouse_click', { x: 100, y: 10 })).toMatchObject({
      code: 'out_of_bounds',
      changed: false,
    });
  });

  it('can be zoomed into without changing the coordinates', async () => {
    await desk.call('wait');
    const zoomed = await readPicture((await desk.call('zoom', { region: [60, 60, 40, 40] })).images[0]);
    expect(zoomed).toMatchObject({ width: 60, height: 60 });
    expect([zoomed.shows(4, 4, PINK), zoomed.shows(16, 16, PINK)]).toEqual([false, true]);
    await desk.call('mouse_move', { x: 640, y: 360 });
    expect((await desk.call('cursor', { space: 'screen' })).json).toEqual({ x: 960, y: 540 });
  });

  it('are saved as PNG, with a link where a gateway listens', async () => {
    const saved = await desk.call('screenshot', { save_to_disk: true });
    expect(saved.images).toEqual([]);
    expect(readFileSync(saved.json.path).subarray(1, 4).toString()).toBe('PNG');
    expect(saved.json).toMatchObject({ size_bytes: readFileSync(saved.json.path).length, width: 1280 });

    const gateway = await desk.sandbox.serve();
    const { json } = await desk.call('screenshot', { save_to_disk: true });
    expect(Buffer.from(await (await fetch(json.url)).arrayBuffer())).toEqual(readFileSync(json.path));
    await gateway.stop();
  });

  it('take empty parameters for absent ones', async () => {
    expect((await desk.call('screenshot', { region: [], title: '' })).text).toContain('1920x1080');
  });

  it.each([
    [{ region: [5000, 0, 10, 10] }, 'out_of_bounds'],
    [{ region: [0, 0, 0, 10] }, 'invalid_params'],

    [{ display: 2 }, 'display_not_found'],
    [{ title: 'no such' }, 'window_not_found'],
  ])('refuse %j', async (args, code) => {
    expect(await desk.fail('screenshot', args)).toMatchObject({ code });
  });
});

describe("an input's result", () => {
  it('says so when nothing changed', async () => {
    await desk.call('wait');
    const { text, images } = await desk.call('mouse_click', { x: 1000, y: 600 });
    expect(text).toContain('Nothing changed');
    expect(images).toEqual([]);
  });

  it('shows what each of many clicks did', async () => {
    await probe.page.evaluate(() => {
      let clicks = 0;
      swatch.onclick = () => swatch.style.setProperty('background', ++clicks % 2 ? '#00c800' : '#c81e5a');
    });
    const shown = [];
    for (let click = 0; click < 10; click++) {
      const { images } = await desk.call('mouse_click', { x: 150, y: 150, space: 'screen' });
      shown.push(images[0] && (await readPicture(images[0])).shows(130, 130, click % 2 ? PINK : GREEN));
    }
    await probe.page.evaluate('swatch.onclick = null');
    expect(shown).toEqual(Array(10).fill(true));
  });

  it('waits for an application that works for a while after a first reaction', async () => {
    await probe.page.evaluate(() => {
      swatch.onclick = () => {
        swatch.onclick = null;
        swatch.style.background = 'black';
        requestAnimationFrame(() =>
          setTimeout(() => {
            for (const start = Date.now(); Date.now() - start < 400; );
            swatch.style.background = 'rgb(0, 200, 0)';
          }),
        );
      };
    });
    const { images } = await desk.call('mouse_click', { x: 150, y: 150 });
    await probe.page.evaluate(() => swatch.style.setProperty('background', 'rgb(200, 30, 90)'));
    expect((await readPicture(images[0])).shows(130, 130, GREEN)).toBe(true);
  });

  it('comes even if the screen never settles', async () => {
    await probe.page.evaluate(
      () => void swatch.animate({ opacity: [0, 1] }, { duration: 500, iterations: 1e9 }),
    );
    const { text, images } = await desk.call('mouse_move', { x: 10, y: 10 });
    await probe.page.evaluate(() => swatch.getAnimations()[0].cancel());
    expect(text).toContain('still changing');
    expect(images).toHaveLength(1);
  });

  it('has no screenshot in the CLI', async () => {
    const { stdout } = await desk.sandbox.cli(['desktop', 'mouse_move', '--x', '0', '--y', '0', '--json']);
    expect(JSON.parse(stdout)).toEqual({ message: 'Moved mouse to (0, 0)' });
  });
});

describe('the mouse', () => {
  it('double-clicks, and holds modifiers for just one click', async () => {
    await desk.call('mouse_click', { x: 150, y: 150, clicks: 2, modifiers: 'ctrl+shift', screenshot: false });
    await desk.call('mouse_click', { x: 250, y: 150, modifiers: ['shift'], screenshot: false });
    await desk.call('mouse_click', { x: 150, y: 250, button: 'right' });
    expect(await probe.events('dblclick')).toHaveLength(1);
    expect((await probe.events('mousedown')).map((event) => event.held)).toEqual([
      'ctrl+shift',
      'ctrl+shift',
      'shift',
      '',
    ]);
  });

  it('scrolls three clicks down by default, and sideways', async () => {
    const total = async (axis) => (await probe.events('wheel')).reduce((sum, turn) => sum + turn[axis], 0);
    const { text } = await desk.call('scroll', { x: 150, y: 150, screenshot: false });
    expect(text).toBe('Scrolled down 3 clicks at (150, 150)');
    await desk.call('scroll', { x: 150, y: 150, direction: 'left', clicks: 1 });
    expect((await total('deltaY')) / (await total('deltaX'))).toBe(-3);
  });

  it('drags along a path', async () => {
    const drag = { start_x: 110, start_y: 110, end_x: 110, end_y: 290, path: [[290, 200]], duration: 0.5 };
    expect((await desk.call('mouse_drag', drag)).content[0].text).toBe(
      'Dragged from (110, 110) to (110, 290)',
    );
    expect(await probe.events('mousedown', 'mouseup')).toMatchObject([
      { x: 110, y: 110 },
      { x: 110, y: 290 },
    ]);
    const dragged = (await probe.events('mousemove')).filter(({ buttons }) => buttons === 1);
    expect(Math.max(...dragged.map((move) => move.x))).toBeGreaterThan(200);
  });

  it('drags and drops', async () => {
    await probe.page.evaluate(() => {
      swatch.draggable = true;
      swatch.ondragstart = (event) => event.dataTransfer.setData('text/plain', 'dropped');
    });
    await desk.call('mouse_drag', { start_x: 150, start_y: 150, end_x: 600, end_y: 200 });
    await probe.page.evaluate(() => swatch.removeAttribute('draggable'));
    await expect.poll(probe.text).toBe('dropped');
  });

  it('presses nothing where the pointer cannot go', async () => {
    const cage = x.client.AllocID();
    x.client.CreateWindow(cage, x.root, 1500, 800, 50, 50, 0, 0, 0, 0, { overrideRedirect: 1, eventMask: 4 });
    x.client.MapWindow(cage);
    await x.ask((done) => x.client.GrabPointer(cage, false, 4, 1, 1, cage, 0, 0, done));
    const presses = [];
    const stop = x.listen((event) => event.name === 'ButtonPress' && presses.push(event));
    const error = await desk.fail('mouse_click', { x: 150, y: 150 });
    x.client.DestroyWindow(cage);
    await x.sync();
    stop();
    expect(error.code).toBe('pointer_missed');
    expect(presses).toEqual([]);
  });

  it.skipIf(IS_TILING)(
    'does not click a window that has come over the target since the screenshot',
    async () => {
      await desk.call('screenshot');
      const intruder = desk.session.start('gtk-builder-tool', FORM);
      const other = desktopOf(await desk.sandbox.stdio());
      await other.call('wait', { title: 'Order form', screenshot: false });
      await other.call('position_window', { title: 'Order form', x: 100, y: 100, screenshot: false });
      const error = await desk.fail('mouse_click', { x: 100, y: 120 });
      expect(error).toMatchObject({ code: 'target_covered', now_there: 'Order form', changed: false });
      await desk.call('mouse_click', { x: 1000, y: 600, screenshot: false });
      await expect.poll(() => probe.events('mousedown')).toMatchObject([{ x: 1500, y: 900 }]);
      await intruder.stop();
    },
  );
});

describe('the keyboard', () => {
  beforeEach(() => probe.reset());

  it('types text with any line ending, and keeps it out of the log', async () => {
    const { content } = await desk.call('type_text', { text: 'swordfish\r\naé漢😀<b>Z' });
    expect(content[0].text).toBe('Typed 18 characters');
    await desk.call('press_key', { keys: '§' });
    expect(await probe.text()).toBe('swordfish\naé漢😀<b>Z§');
    const { stdout } = await desk.sandbox.cli(['log', '--json']);
    expect(stdout).toContain('type_text');
    expect(stdout).not.toMatch(/swordfish|§/);
  });

  it('fills a field that takes text in no other way, but presses no Enter there', async () => {
    const set = (element_name, text) =>
      desk.agent.attempt('desktop', 'set_element_text', { element_name, text, screenshot: false });
    for (const text of ['old', 'Zoë 漢', '']) {
      expect((await set('Notes', text)).isError).toBe(false);
      expect(await probe.text()).toBe(text);
    }
    expect((await set('Secret', 'abc')).isError).toBe(false);
    expect((await set('Secret', 'de\n')).json).toMatchObject({ code: 'text_not_set' });
    expect(await probe.page.inputValue('input')).toBe('abc');
  });

  it('refuses what it cannot type or press, before sending anything', async () => {
    expect(await desk.fail('type_text', { text: 'ab\u001b' })).toMatchObject({
      code: 'cannot_type',
      error: expect.stringContaining('U+001B'),
    });
    expect(await desk.fail('press_key', { keys: 'ctrl+bogus' })).toMatchObject({ code: 'unknown_key' });
    expect(await probe.events('keydown')).toEqual([]);
  });

  it("never mixes two agents' text", async () => {
    const other = desktopOf(await desk.sandbox.stdio());
    const [first, second] = ['a'.repeat(30), 'b'.repeat(30)];
    await Promise.all([
      desk.call('type_text', { text: first, interval: 0.005 }),
      other.call('type_text', { text: second, interval: 0.005 }),
    ]);
    expect([first + second, second + first]).toContain(await probe.text());
  });

  it.skipIf(IS_TILING)('stops when another application takes the focus', async () => {
    const typing = desk.fail('type_text', { text: 'a'.repeat(1000), interval: 0.05 });
    await expect.poll(probe.text).not.toBe('');
    const intruder = desk.session.start('xterm');
    expect(await typing).toMatchObject({ code: 'focus_changed', changed: true });
    await intruder.stop();
  });
});

describe('nothing stays held', () => {
  it.each([
    ['key_hold', { keys: 'ctrl+shift+left' }],
    ['mouse_button', { x: 150, y: 150 }],
    ['mouse_drag', { start_x: 110, start_y: 110, end_x: 200, end_y: 200, modifiers: 'shift' }],
  ])('after %s returns or is cancelled', async (action, args) => {
    await desk.call(action, { ...args, duration: 0.05, screenshot: false });
    expect(await held()).toBe(false);
    const controller = new AbortController();
    const holding = desk
      .call(action, { ...args, duration: 30 }, { signal: controller.signal })
      .catch(() => {});
    await expect.poll(held).toBe(true);
    controller.abort();
    await holding;
    await expect.poll(held).toBe(false);
  });

  it('but a button left down on purpose, which keeps others waiting until it goes up', async () => {
    const other = desktopOf(await desk.sandbox.stdio());
    await desk.call('mouse_button', { state: 'down', x: 110, y: 110, screenshot: false });
    const waiting = other.call('mouse_click', { x: 700, y: 700 });
    await other.call('cursor');
    await desk.call('mouse_move', { x: 200, y: 200, screenshot: false });
    await desk.call('mouse_button', { state: 'up', screenshot: false });
    await waiting;
    expect((await probe.events('mousedown', 'mouseup')).map((event) => event.x)).toEqual([
      110, 200, 700, 700,
    ]);
    expect(await desk.fail('mouse_button', { state: 'up' })).toMatchObject({ code: 'button_not_held' });
  });

  it('when the agent that left a button down fails or leaves', async () => {
    const other = desktopOf(await desk.sandbox.stdio());
    await other.call('mouse_button', { state: 'down', x: 110, y: 110, screenshot: false });
    await other.fail('mouse_move', { x: 9000, y: 0 });
    expect(await held()).toBe(false);
    await other.call('mouse_button', { state: 'down', screenshot: false });
    expect(await held()).toBe(true);
    await other.agent.close();
    await expect.poll(held).toBe(false);
  });

  it('after kill -9 of the host, and the keymap is put back', async () => {
    const keymap = () => desk.session.run('xmodmap', '-pke');
    const before = await keymap();
    const holding = desk.call('key_hold', { keys: 'shift+Ω', duration: 30 }).catch(() => {});
    await expect.poll(held).toBe(true);
    expect(await keymap()).not.toBe(before);
    process.kill(await desk.sandbox.hostPid(), 'SIGKILL');
    await holding;
    await expect.poll(held).toBe(false);
    await expect.poll(keymap).toBe(before);
  });
});
