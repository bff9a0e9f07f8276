import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { parseKeys } from '../../src/drivers/desktop/keys.ts';
import { Connection } from '../../src/drivers/desktop/x11/connection.ts';
import { openX11 } from '../../src/drivers/desktop/x11/index.ts';
import { CORE_KEYBOARD } from '../../src/drivers/desktop/x11/keymap.ts';
import { desktopContract } from './contract.ts';
import { MANAGER } from './managers/commands.ts';
import { openProbePage } from './probe-page.ts';
import { startXSession } from './x-session.ts';

const CAPS_LOCK = 2;
const NUM_LOCK = 16;
let session;
let driver;
let probe;
let x;

beforeAll(async () => {
  session = await startXSession({ width: 1280, height: 800 });
  probe = await openProbePage(session.env, { args: ['--force-renderer-accessibility'] });
  driver = await openX11(session.env);
  x = await Connection.open(session.env);
});

afterAll(async () => {
  x?.close();
  await driver?.close();
  await probe?.close();
  await session?.stop();
});

describe('the contract', () => desktopContract(() => ({ driver, probe, open: () => openX11(session.env) })));

describe('an X11 keyboard', () => {
  const type = (text) => driver.keyboard.type(text, { intervalMs: 0, signal: new AbortController().signal });
  const press = (keys) => driver.keyboard.hold(parseKeys(keys), async () => {});

  async function locks() {
    const xkb = await x.extension('xkb');
    const { lockedMods, lockedGroup, baseMods } = await x.ask((done) => xkb.GetState(CORE_KEYBOARD, done));
    return { lockedMods, lockedGroup, baseMods };
  }

  async function arrange(layout, lockedMods = 0, lockedGroup = 0) {
    await session.run('setxkbmap', layout);
    const xkb = await x.extension('xkb');
    xkb.LatchLockState(CORE_KEYBOARD, 0xff, lockedMods, true, lockedGroup, 0xff, 0, false, 0);
    await x.sync();
    await driver.inputHandled();
    await probe.reset();
  }

  afterEach(() => arrange('us'));

  it.each([
    ['us', 0, 0],
    ['de', 0, 0],
    ['fr', CAPS_LOCK | NUM_LOCK, 0],
    ['ru', 0, 0],
    ['us,ru', 0, 1],
    ['ru,us', 0, 0],
    ['us(intl)', CAPS_LOCK, 0],
    ['de(neo)', 0, 0],
  ])('types intact under %s with locks %i in group %i, and is left as found', async (layout, mods, group) => {
    await arrange(layout, mods, group);
    const keymap = () => session.run('xkbcomp', session.env.DISPLAY, '-');
    const before = await keymap();
    // mutter lets nobody else choose the layout.
    const lockedGroup = MANAGER === 'mutter' ? 0 : group;
    const text = 'ÉÖÑ Maß me@x.io #1! 5Ω漢😀 <b>Z ^`\'"~{€} Привет';
    await type(text);
    await expect.poll(probe.text).toBe(text);
    expect(await locks()).toEqual({ lockedMods: mods, lockedGroup, baseMods: 0 });
    expect(await keymap()).toBe(before);
  });

  it('presses a shortcut whose letter the layout lacks', async () => {
    await arrange('ru');
    await type('old');
    await press('ctrl+a');
    await type('new');
    await expect.poll(probe.text).toBe('new');
  });

  it('lets Caps Lock be pressed on and off', async () => {
    await press('capslock');
    expect((await locks()).lockedMods).toBe(CAPS_LOCK);
    await press('capslock');
    expect((await locks()).lockedMods).toBe(0);
  });

  it.each([0, NUM_LOCK])('gives digits from the keypad with locks %i', async (mods) => {
    await arrange('us', mods);
    await press('num7');
    await expect.poll(probe.text).toBe('7');
  });
});

it('clicks the primary button of a left-handed mouse', async () => {
  await session.run('xmodmap', '-e', 'pointer = 3 2 1');
  await probe.reset();
  await driver.pointer.moveTo({ x: 150, y: 150 });
  await driver.pointer.press('left');
  await driver.pointer.release('left');
  await expect.poll(() => probe.events('mousedown')).toMatchObject([{ button: 0 }]);
});
