import { afterEach, expect, test } from 'vitest';
import { connectViewer, NO_MODIFIERS, useLive } from './rig.ts';

const rig = useLive();
afterEach(() => rig.console.ask('handBack'));

/** Its top half is a text area. It tells the site of each event, since the agent cannot ask during a takeover. */
async function openProbe(more = '', person = rig.person) {
  const events = [];
  const sink = rig.site.add((response, { body }) => {
    const [index, event] = JSON.parse(body);
    events[index] = event;
    response.end();
  });
  await rig.open('<body style="background:black">');
  await person.sees('black');
  await rig.open(`<body style="margin:0;height:5000px;background:lime">
    <textarea style="position:fixed;width:100%;height:50%"></textarea>${more}<script>
    let count = 0;
    const tell = (event) => fetch('${sink}', { method: 'POST', body: JSON.stringify([count++, event]) });
    for (const type of ['mousedown', 'mouseup', 'dblclick', 'contextmenu', 'keydown', 'keyup', 'input', 'scrollend', 'drop'])
      addEventListener(type, (e) => tell({ type, key: e.key, button: e.button, shift: e.shiftKey, ctrl: e.ctrlKey,
        x: Math.round(e.clientX / 20) * 20, y: Math.round(e.clientY / 20) * 20, value: e.target.value, scrolled: scrollY }));
    </script>`);
  await person.sees('lime');
  const got = (event) => expect.poll(() => events).toContainEqual(expect.objectContaining(event));
  return { events, got };
}

async function compose(page) {
  const ime = await page.context().newCDPSession(page);
  await ime.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await ime.send('Input.insertText', { text: '日本' });
}

test('takes no input before a takeover', async () => {
  const { events, got } = await openProbe();
  const viewer = await connectViewer(rig.console);
  viewer.send({ type: 'press', x: 0.5, y: 0.2, button: 'left', clicks: 1, modifiers: NO_MODIFIERS });
  viewer.send({ type: 'navigate', url: rig.site.add('Elsewhere') });
  await expect.poll(() => JSON.stringify(viewer.messages)).toContain('Take over first');
  await rig.call('press_key', { key: 'x' });
  await got({ type: 'keyup', key: 'x' });
  expect(events.map(({ type }) => type)).toEqual(['keydown', 'keyup']);
  viewer.socket.close();
});

test('passes on clicks with modifiers, drags and the wheel', async () => {
  const { got } =
    await openProbe(`<div draggable="true" style="position:fixed;top:500px;width:100px;height:100px">Card</div>
    <script>ondragover = (e) => e.preventDefault()</script>`);
  const { page, takeOver, click, at } = rig.person;
  await takeOver();
  await page.keyboard.down('Shift');
  await click(0.25, 0.7);
  await page.keyboard.up('Shift');
  await got({ type: 'mousedown', x: 200, y: 420, shift: true, button: 0 });
  await click(0.5, 0.7, { clickCount: 2 });
  await got({ type: 'dblclick', x: 400, shift: false });
  await page.mouse.move(...(await at(0.05, 0.9)));
  await page.mouse.down();
  await page.mouse.move(...(await at(0.75, 0.7)), { steps: 8 });
  await page.mouse.up();
  await got({ type: 'drop', x: 600, y: 420 });
  await page.mouse.wheel(0, 240);
  await got({ type: 'scrollend', scrolled: 240 });
  await click(0.5, 0.8, { button: 'right' });
  await got({ type: 'contextmenu', y: 480 });
});

test('passes on keys, chords, pasted and composed text, and says how to get the keyboard back', async () => {
  const { got } = await openProbe();
  const { page, takeOver, click, button } = rig.person;
  await takeOver();
  await click(0.5, 0.2);
  await page.getByText('Your keys go to the browser.').waitFor();
  await page.keyboard.type('Hi, é\n');
  await got({ value: 'Hi, é\n' });
  await page.keyboard.press('Control+a');
  await page.evaluate(() => navigator.clipboard.writeText('pasted 🙂'));
  await page.keyboard.press('Control+v');
  await got({ value: 'pasted 🙂' });
  await compose(page);
  await got({ value: 'pasted 🙂日本' });
  for (const chord of ['Shift+ArrowLeft', 'Control+c', 'End', 'Control+v']) await page.keyboard.press(chord);
  await got({ value: 'pasted 🙂日本本' });
  await page.keyboard.press('Shift+Escape');
  await page.getByText('You have control.').waitFor();
  expect(await button('Hand back').evaluate((element) => element === document.activeElement)).toBe(true);
  await page.keyboard.press('Enter');
  await button('Take over').waitFor();
  expect(await rig.js(`document.querySelector('textarea').value`)).toBe('pasted 🙂日本本');
});

test("takes ⌘ for Ctrl, and composed text, in a Mac's browser that lacks Chromium's newer interfaces", async () => {
  const person = await rig.visit();
  const { page } = person;
  await page.addInitScript(`Object.defineProperty(navigator, 'platform', { value: 'MacIntel' });
    delete window.EditContext; delete window.ImageDecoder`);
  await page.reload();
  const { got } = await openProbe('', person);
  await person.takeOver();
  await person.click(0.5, 0.2);
  for (const key of ['o', 'l', 'd', 'Meta+a', 'n']) await page.keyboard.press(key);
  await compose(page);
  await got({ value: 'n日本' });
  await page.close();
});

test('works by touch, with the text box and quick keys', async () => {
  const phone = await rig.visit({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
  const { got } = await openProbe('', phone);
  const { page, takeOver, at, button } = phone;
  await takeOver();
  await page.touchscreen.tap(...(await at(0.5, 0.2)));
  await page.getByLabel('Text to type').fill('phones');
  await button('Type').tap();
  await button('Backspace').tap();
  await got({ value: 'phone' });
  const screen = await page.context().newCDPSession(page);
  const touch = async (type, y) => {
    const [left, top] = await at(0.5, y);
    await screen.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: type === 'touchEnd' ? [] : [{ x: left, y: top }],
    });
  };
  await Promise.all([touch('touchStart', 0.9), touch('touchMove', 0.6), touch('touchEnd', 0.6)]);
  await got({ type: 'scrollend', scrolled: expect.closeTo(180, -1) });
  await page.close();
});

test("answers a page's dialog, picks from its drop-down, and follows its pop-up there and back", async () => {
  const popup = rig.site.add(
    '<body style="background:blue" onkeydown="window.close()"><script>onclick = () => close()</script>',
  );
  const { got } =
    await openProbe(`<style>button, select { position:fixed;top:300px;width:200px;height:60px }</style>
    <button style="left:0" onclick="tell({ answer: prompt('Your name?') })"></button>
    <button style="left:200px" onclick="window.open('${popup}')"></button>
    <select style="left:400px"><option>One<option style="background:red;height:100px">Two</select>`);
  const { page, takeOver, click, sees } = rig.person;
  await takeOver();
  await click(0.1, 0.55);
  await page.getByRole('alertdialog').getByText('Your name?').waitFor();
  await page.getByLabel('Your answer').fill('Ada');
  await page.keyboard.press('Enter');
  await got({ answer: 'Ada' });
  await click(0.6, 0.55);
  await sees('red', 0.7, 0.42);
  await click(0.7, 0.42);
  await got({ type: 'input', value: 'Two' });
  await click(0.4, 0.55);
  await sees('blue');
  await click(0.5, 0.5);
  await sees('lime');
});

test.each([
  ['hands back', () => rig.console.ask('handBack')],
  ['disconnects', (viewer) => viewer.socket.terminate()],
])('releases keys and buttons when the viewer %s', async (_, leave) => {
  const { got } = await openProbe();
  const viewer = await connectViewer(rig.console);
  await rig.console.ask('takeOver');
  const modifiers = { ...NO_MODIFIERS, shift: true };
  viewer.send({ type: 'key', down: true, key: 'Shift', code: 'ShiftLeft', keyCode: 16, modifiers });
  viewer.send({ type: 'press', x: 0.5, y: 0.8, button: 'left', clicks: 1, modifiers });
  await got({ type: 'mousedown' });
  await leave(viewer);
  await got({ type: 'keyup', key: 'Shift' });
  await got({ type: 'mouseup' });
  viewer.socket.close();
});

test('releases keys when the view loses the keyboard', async () => {
  const { got } = await openProbe();
  const { page, takeOver, click } = rig.person;
  await takeOver();
  await click(0.5, 0.2);
  await page.keyboard.down('Alt');
  await page.getByLabel('Text to type').focus();
  await got({ type: 'keyup', key: 'Alt' });
  await page.keyboard.up('Alt');
});
