import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from 'vitest';
import { browserProcesses } from './browser-processes.ts';
import { useBrowser } from './rig.ts';
import { refOf } from './site.ts';

const b = useBrowser();
const DONE = `out.textContent = 'Done'`;
const pageWith = (onclick, more = '') =>
  `<button id=go onclick="${onclick}">Go</button><p id=out>Idle</p>${more}`;
const clickGo = () => b.call('click', { selector: '#go' });

describe('a click returns the effect of', () => {
  const slow = (body) => b.site.add((response) => sleep(100).then(() => response.end(body)));

  test.each([
    ['its handler', () => DONE],
    ['a timer', () => `setTimeout(() => ${DONE}, 300)`],
    ['a chain of timers', () => `setTimeout(() => setTimeout(() => ${DONE}, 80), 80)`],
    [
      'animation frames',
      () => `requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => ${DONE})))`,
    ],
    [
      'two requests',
      () =>
        `fetch('${slow('a')}').then(() => fetch('${slow('Done')}')).then((r) => r.text()).then((t) => out.textContent = t)`,
    ],
    ['a request after a timer', () => `setTimeout(() => fetch('${slow('a')}').then(() => ${DONE}), 50)`],
    [
      'a transition',
      () => `out.ontransitionend = () => ${DONE}; out.style.cssText = 'transition: opacity .2s; opacity: .5'`,
    ],
    [
      'an observer, after a first effect',
      () => `out.append('…'); new ResizeObserver(() => ${DONE}).observe(go)`,
    ],
    [
      'work done in slices',
      () =>
        `out.append('…'); const c = new MessageChannel(); let n = 0; (c.port1.onmessage = () => ++n < 500 ? c.port2.postMessage(0) : ${DONE})()`,
    ],
    [
      'a scroll handler',
      () => `out.style.height = '9000px'; window.onscroll = () => ${DONE}; window.scrollTo(0, 50)`,
    ],
    ['an observer', () => `new IntersectionObserver(() => ${DONE}).observe(out)`],
  ])('%s', async (_, handler) => {
    await b.open(pageWith(handler()));
    expect((await clickGo()).text).toContain('New or changed:\n- text: Done');
  });

  test('a slow navigation, as a whole new page', async () => {
    const next = b.site.add((response) =>
      sleep(1300).then(() => response.end('<title>Next</title><h1>Arrived</h1>')),
    );
    await b.open(pageWith(`setTimeout(() => location = '${next}', 20)`));
    expect((await clickGo()).text).toContain(`Page: ${next} (title: Next)\n- heading "Arrived"`);
  });

  test('a move back in history', async () => {
    await b.open('<h1>Earlier</h1>');
    await b.open(pageWith('history.back()'));
    expect((await clickGo()).text).toContain('Earlier');
  });

  test('a reordering, a removal, and nothing', async () => {
    await b.open(
      pageWith(
        'document.body.append(out)',
        '<p>Other</p><button id=rm onclick="out.remove()">Remove</button>',
      ),
    );
    expect((await clickGo()).text).toContain('- text: Idle');
    expect((await b.call('click', { selector: '#rm' })).text).toContain('Gone:\n- text: Idle');
    expect((await b.call('hover', { selector: '#rm' })).text).toContain('Nothing on the page changed.');
  });
});

test('returns from a page that is never quiet, and names a request that is still out', async () => {
  const noise =
    '<i id=n></i><script>(function f() { n.textContent++; requestAnimationFrame(f) })(); setInterval(() => fetch("/poll"), 40)</script>';
  const never = b.site.add(() => {});
  await b.open(pageWith(`${DONE}; fetch('${never}?key=1')`, noise));
  const { text } = await clickGo();
  expect(text).toContain('Done');
  expect(text).toContain(`still awaits GET ${never};`);
});

test('does not wait for a response that the page never reads', async () => {
  const unread = b.site.add((response) => response.setHeader('cache-control', 'no-store').end('{}'));
  await b.open(pageWith(`fetch('${unread}').then((r) => { kept = r; ${DONE} })`));
  expect((await clickGo()).text).not.toContain('still awaits');
});

describe('dialogs', () => {
  test.each([
    ['at once', `out.textContent = confirm('Go on?')`],
    ['from a timer', `setTimeout(() => out.textContent = confirm('Go on?'), 100)`],
  ])('a click that asks %s returns the question, and dialog answers it', async (_, handler) => {
    await b.open(pageWith(handler));
    expect((await clickGo()).text).toMatch(/^Clicked #go.*dialog \(confirm\).*Go on\?/s);
    expect(await b.fail('snapshot')).toMatchObject({ code: 'dialog_open', dialog: { message: 'Go on?' } });
    expect((await b.call('dialog', { accept: false })).text).toContain('- text: false');
    expect((await b.fail('dialog')).code).toBe('no_dialog');
  });

  test('a page that alerts and prompts while it loads', async () => {
    expect(
      (await b.open('<script>alert("Hello"); document.write(prompt("Name?", "Bo"))</script>')).text,
    ).toContain('Hello');
    expect((await b.call('dialog')).text).toContain('Name?\nDefault text: Bo');
    expect((await b.call('dialog', { text: 'Ada' })).text).toContain('- text: Ada');
  });

  test('a page that asks before it is left', async () => {
    await b.open(pageWith('onbeforeunload = (event) => event.preventDefault()'));
    await clickGo();
    expect((await b.open('<h1>Elsewhere</h1>')).text).toMatch(/^Still on .*beforeunload/s);
    await b.call('dialog', { accept: false });
    expect((await b.call('get_text')).text).toContain('Idle');
    await b.open('<h1>Elsewhere</h1>');
    expect((await b.call('dialog', { accept: true })).text).toContain('Elsewhere');
  });

  test('one in the middle of a form stops the rest for good', async () => {
    await b.open('<input id=a oninput="alert(1)"><input id=c><button onclick="sent = 1">Send</button>');
    const fields = [
      { selector: '#a', value: '1' },
      { selector: '#c', value: '2' },
    ];
    expect(await b.fail('fill_form', { fields, submit: 'button' })).toMatchObject({
      code: 'dialog_open',
      changed: true,
    });
    await b.call('dialog');
    expect(await b.js('[c.value, window.sent]')).toEqual(['', null]);
  });

  test('one in a cross-site frame, and one in a popup', async () => {
    const page = await b.open(
      `<iframe src="${b.site.add(pageWith(`out.textContent = confirm('Inner')`), { host: 'x.test' })}"></iframe>`,
    );
    expect((await b.call('click', { ref: refOf(page, '"Go"') })).text).toContain('Inner');
    expect((await b.call('dialog')).text).toContain('true');
    await b.open(pageWith(`window.open('${b.site.add('<script>alert("From popup"); close()</script>')}')`));
    expect((await clickGo()).text).toContain('From popup');
    await b.call('dialog');
    await expect.poll(async () => (await b.call('tabs_list')).json.length).toBe(1);
  });

  test('printing does not block the page', async () => {
    await b.open(pageWith(`print(); ${DONE}`));
    expect((await clickGo()).text).toContain('Done');
  });

  test('a link to another program does not block the page', async () => {
    await b.open(pageWith(DONE, '<a href="some-app://open">App</a>'));
    expect((await b.call('click', { selector: 'a' })).text).toContain('some-app: link was not followed');
    expect((await clickGo()).text).toContain('Done');
  });
});

describe('popups', () => {
  afterEach(async () => {
    while ((await b.call('tabs_list')).json.length > 1) await b.call('tab_close', { index: 1 });
  });
  test.each([
    ['window.open', (url) => pageWith(`window.open('${url}', '', 'width=400,height=300')`)],
    ['a link', (url) => `<a id=go href="${url}" target=_blank>Go</a>`],
  ])('from %s are reported, listed and usable', async (_, html) => {
    const url = b.site.add(`<title>Popup</title>${pageWith(DONE)}`, { host: 'popup.test' });
    await b.open(html(url));
    expect((await clickGo()).text).toContain(`(index 1); tab_select goes there: ${url}`);
    expect((await b.call('tabs_list')).json[1]).toMatchObject({ url, title: 'Popup', active: false });
    await b.call('tab_select', { index: 1 });
    expect((await clickGo()).text).toContain('Done');
    expect((await b.call('screenshot')).images).toHaveLength(1);
    await b.call('tab_select', { index: 0 });
    for (let shot = 0; shot < 4; shot++) expect((await b.call('screenshot')).images).toHaveLength(1);
  });

  test('from a middle click are reported', async () => {
    const url = b.site.add('<title>Behind</title>');
    await b.open(`<a href="${url}">Go</a>`);
    expect((await b.call('click', { selector: 'a', button: 'middle' })).text).toContain(url);
  });

  test('that close themselves hand back to their opener', async () => {
    await b.open(
      pageWith(
        `window.open('${b.site.add(pageWith(`opener.out.textContent = 'Signed in'; window.close()`))}')`,
      ),
    );
    await clickGo();
    await b.call('tab_select', { index: 1 });
    expect((await clickGo()).text).toContain('closed itself');
    expect((await b.call('get_text')).text).toContain('Signed in');
  });
});

test('the logs show why a button is greyed out', async () => {
  const check = b.site.add((response) => response.writeHead(422).end('{"reason":"name taken"}'), {
    path: '/check',
  });
  await b.open(`<input oninput="fetch('${check}', { method: 'POST', body: this.value }).then((r) => { console.warn('refused', { status: r.status }); missing() })">
    <button disabled>Submit</button>`);
  await b.call('fill', { selector: 'input', value: 'ada' });
  const { text: messages } = await b.call('console');
  expect(messages).toContain('[warning] refused {"status":422}');
  expect(messages).toContain('ReferenceError: missing is not defined');
  expect((await b.call('console', { text: 'refused' })).text.split('\n')).toHaveLength(3);
  const [, id] = /(\d+)\. POST \S+ -> 422/.exec((await b.call('network', { text: '/check' })).text);
  expect((await b.call('network', { id })).text).toMatch(/\n\nada\n\n.*name taken/s);
});

test('a cancelled call frees its tab', async () => {
  await b.open('<input>');
  const cancel = new AbortController();
  const started = b.site.add((response) => response.end(cancel.abort()));
  const stuck = b.agent.attempt(
    'browser',
    'eval_js',
    { expression: `fetch('${started}'); new Promise(() => {})` },
    { signal: cancel.signal },
  );
  await expect(stuck).rejects.toThrow();
  expect(await b.js('1')).toBe(1);
});

test('a crashed page says so, and navigate recovers', async () => {
  await b.open('<p>Alive');
  for (const { pid, command } of browserProcesses(b.sandbox.home)) {
    if (command.includes('--type=renderer')) process.kill(pid, 'SIGKILL');
  }
  await expect
    .poll(async () => (await b.agent.attempt('browser', 'snapshot')).text)
    .toContain('page_crashed');
  expect((await b.open('<p>Again')).text).toContain('Again');
});
