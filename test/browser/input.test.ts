import { describe, expect, test } from 'vitest';
import { useBrowser } from './rig.ts';
import { refOf } from './site.ts';

const b = useBrowser();
const HIT = 'onclick="hit = this.textContent"';

describe('a click', () => {
  test('scrolls to its target', async () => {
    const end = b.site.add('<h1>The end</h1>');
    const page = await b.open(`<div style="height:4000px"></div><a href="${end}">End</a>`);
    expect((await b.call('click', { ref: refOf(page, 'End') })).text).toContain(`Page: ${end}`);
  });

  test.each([
    [
      'under a sticky bar',
      `<div style="position:fixed;inset:0 0 35% 0;background:red"></div><div style="height:3000px"></div><b id=t ${HIT}>T</b><div style="height:3000px"></div>`,
    ],
    [
      'in a scrolling box',
      `<div style="height:50px;overflow:auto"><p style="height:400px"></p><b id=t ${HIT}>T</b></div>`,
    ],
    [
      'that wraps over two lines',
      `<p style="width:300px"><span style="margin-left:280px"></span><a id=t onclick="hit = 'T'">a b c</a>`,
    ],
    [
      'around another button',
      `<div id=t onclick="hit = 'T'" style="text-align:center"><button onclick="hit = 'No'; event.stopPropagation()">Delete</button></div>`,
    ],
  ])('hits a target %s', async (_, html) => {
    await b.open(html);
    await b.call('click', { selector: '#t' });
    expect(await b.js('hit')).toBe('T');
  });

  test.each([
    [
      'covered',
      `<button ${HIT}>T</button><div role=dialog aria-label=Cookies style="position:fixed;inset:0" ${HIT}></div>`,
      'covered by dialog "Cookies"',
    ],
    [
      'covered',
      `<button ${HIT} onmouseover="veil.hidden = false">T</button><div id=veil hidden style="position:fixed;inset:0" ${HIT}></div>`,
      'covered by div#veil',
    ],
    ['disabled', `<fieldset disabled><button ${HIT}>T</button></fieldset>`, 'is disabled'],
    ['disabled', `<button aria-disabled=true ${HIT}>T</button>`, 'is disabled'],
    ['not_visible', `<button hidden ${HIT}>T</button>`, 'not visible'],
  ])('on a target that is %s names the obstacle and hits nothing', async (code, html, words) => {
    await b.call('hover', { x: 900, y: 600 });
    await b.open(html);
    const error = await b.fail('click', { selector: 'button', timeout: 50 });
    expect(error).toMatchObject({ code, changed: false, error: expect.stringContaining(words) });
    expect(await b.js('window.hit')).toBe(null);
  });

  test("takes a screenshot's pixels, and modifiers", async () => {
    await b.open(
      '<body style="height:100vh" onclick="hit = [event.clientX, event.clientY, event.shiftKey]">',
    );
    await b.call('click', { x: 200, y: 100, modifiers: 'Shift' });
    expect(await b.js('hit')).toEqual([300, 150, true]);
    expect((await b.fail('click', { x: 1500, y: 1 })).error).toContain('1280x720');
  });
});

describe('a fill', () => {
  test.each([
    ['read_only', '<input readonly value="INV-7">'],
    ['disabled', '<input disabled value="INV-7">'],
    ['covered', '<input value="INV-7"><div style="position:fixed;inset:0"></div>'],
    ['invalid_value', '<input maxlength=5 value="INV-7">'],
    ['invalid_value', '<input type=date value="2030-01-01">'],
    ['invalid_value', '<input type=number value="7">'],
    ['wrong_element', '<input type=submit value="INV-7">'],
  ])('is refused as %s and changes nothing: %s', async (code, html) => {
    await b.open(html);
    expect(await b.fail('fill', { selector: 'input', value: 'something' })).toMatchObject({
      code,
      changed: false,
    });
    expect(await b.js('[...document.all].filter((e) => e.value !== e.defaultValue).length')).toBe(0);
  });

  test.each([
    ['<input id=f value=old>', 'new', 'input change'],
    ['<textarea id=f>old</textarea>', 'two\nlines', 'input change'],
    ['<input id=f type=date>', '2031-03-09', 'input change'],
    ['<input id=f type=range>', '30', 'input change'],
    ['<input id=f type=number value=1>', '2.5', 'input change'],
    ['<div id=f contenteditable><p>old</p><p>text</p></div>', 'new', 'input'],
  ])('sets %s and fires what a person would', async (html, value, events) => {
    await b.open(
      `${html}<script>seen = new Set(); changes = 0; oninput = (e) => seen.add(e.type); onchange = (e) => { seen.add(e.type); changes++ }</script>`,
    );
    await b.call('fill', { selector: '#f', value });
    expect(await b.js('[f.value ?? f.innerText, [...seen].join(" ")]')).toEqual([value, events]);
    expect(await b.js('f.blur(), changes')).toBeLessThanOrEqual(1);
  });

  test.each([
    ['at once', 'this.value = this.value.slice(0, 2)'],
    ['later', `setTimeout(() => this.value = '', 50)`],
  ])('fails if the page takes the value back %s', async (_, handler) => {
    await b.open(`<input oninput="${handler}">`);
    expect(await b.fail('fill', { selector: 'input', value: 'hello' })).toMatchObject({
      code: 'value_rejected',
      changed: true,
    });
  });

  test('accepts a mask, and says so', async () => {
    await b.open(`<input oninput="this.value = this.value.replace(/^(\\d{3})(\\d+)$/, '($1) $2')">`);
    expect((await b.call('fill', { selector: 'input', value: '5551234' })).text).toContain(
      'reformatted input to "(555) 1234"',
    );
  });

  test('fails if the page drops a decimal point or a sign', async () => {
    await b.open(`<input oninput="this.value = this.value.replace(/\\D/g, '')">`);
    for (const value of ['12.50', '-5'])
      expect((await b.fail('fill', { selector: 'input', value })).code).toBe('value_rejected');
  });

  test('does not type into another field that takes the focus', async () => {
    await b.open('<input id=a onfocus="c.focus()"><input id=c>');
    await b.fail('fill', { selector: '#a', value: 'secret' });
    expect(await b.js('c.value')).toBe('');
  });
});

test('typing into a field that takes none of it is an error', async () => {
  await b.open('<input onkeydown="return false"><p>Text');
  expect((await b.fail('type', { selector: 'input', text: 'abc' })).code).toBe('value_rejected');
  expect((await b.fail('type', { selector: 'p', text: 'abc' })).code).toBe('not_editable');
});

describe('fill_form', () => {
  const form =
    () => `<form method=post action="${b.site.add((response, { body }) => response.end(`Got ${body}`))}">
    <input name=n aria-label=Name><select name=s aria-label=Size><option>S<option>L</select>
    <label><input name=g type=checkbox style="display:none">Gift</label><input name=r aria-label=Ref readonly><button>Send</button></form>`;

  test('sets each kind of field and submits', async () => {
    const page = await b.open(form());
    const fields = Object.entries({ Name: 'Ada', Size: 'L', Gift: true }).map(([name, value]) => ({
      ref: refOf(page, name),
      value,
    }));
    expect((await b.call('fill_form', { fields, submit: refOf(page, 'Send') })).text).toContain(
      'Got n=Ada&s=L&g=on',
    );
  });

  test('stops at a field that fails, and does not submit', async () => {
    const page = await b.open(form());
    const fields = ['Name', 'Ref'].map((name) => ({ ref: refOf(page, name), value: 'x' }));
    const error = await b.fail('fill_form', { fields, submit: refOf(page, 'Send') });
    expect(error).toMatchObject({ code: 'read_only', changed: true, filled: 1, submitted: false });
  });
});

test('check clicks only when it must, and fails if the click does not take', async () => {
  await b.open(
    '<input id=a type=checkbox onclick="n++"><input id=c type=checkbox onclick="return false"><script>n = 0</script>',
  );
  await b.call('check', { selector: '#a' });
  await b.call('check', { selector: '#a' });
  expect(await b.js('[a.checked, n]')).toEqual([true, 1]);
  await b.call('check', { selector: '#a', checked: false });
  expect(await b.js('a.checked')).toBe(false);
  expect((await b.fail('check', { selector: '#c' })).code).toBe('value_rejected');
});

test('hover opens a CSS menu', async () => {
  await b.call('hover', { x: 900, y: 600 });
  await b.open(
    '<style>div a { display: none } @media (hover: hover) { div:hover a { display: block } }</style><div>Menu<a href=/x>Item</a></div>',
  );
  expect((await b.call('hover', { selector: 'div' })).text).toContain('link "Item"');
});

test.each([
  [
    "the browser's drag and drop",
    `<p id=a draggable=true ondragstart="event.dataTransfer.setData('text', 'A')">A</p><div style="height:2000px"></div>
    <p id=z ondragover="return false" ondrop="this.append(event.dataTransfer.getData('text')); return false">Z</p>`,
  ],
  [
    'pointer events',
    `<p id=a onpointerdown="held = 'A'">A</p><p id=z onpointermove="moved = event.buttons" onpointerup="moved && this.append(held)">Z</p>`,
  ],
])('drags with %s', async (_, html) => {
  await b.open(html);
  await b.call('drag', { selector: '#a', to: '#z' });
  expect(await b.js('z.textContent')).toBe('ZA');
});

test('scrolls the page or a box, and says when it cannot', async () => {
  const page =
    await b.open(`<div id=box style="height:100px;overflow:auto"><p style="height:900px">Inside</p></div>
    <p style="height:5000px" id=p></p><script>onscroll = () => p.textContent = 'Loaded more'</script>`);
  await b.call('scroll', { ref: refOf(page, '[scrollable]'), direction: 'down', amount: 50 });
  expect(await b.js('[box.scrollTop, scrollY]')).toEqual([50, 0]);
  expect((await b.call('scroll', { direction: 'up' })).text).toContain('Did not scroll');
  expect((await b.call('scroll')).text).toContain('Loaded more');
});

test('resizes the viewport, which starts at a desktop size', async () => {
  await b.open('<style>@media (min-width: 600px) { button { display: none } }</style><button>Menu</button>');
  expect(await b.js('[innerWidth, innerHeight]')).toEqual([1920, 1080]);
  expect((await b.call('resize', { width: 400, height: 700 })).text).toContain('button "Menu"');
});
