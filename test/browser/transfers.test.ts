import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { browserConfig, useBrowser } from './rig.ts';
import { attachment, refOf } from './site.ts';

const b = useBrowser();
const savedPath = (result) => /Downloaded .* to (.+)/.exec(result.text)?.[1] ?? result.text;

describe('downloads', () => {
  test('a click names the saved file and its size, and the tab remains', async () => {
    const file = b.site.add(attachment('report.csv', 'a,b\n1,2\n'));
    await b.open(`<title>Reports</title><a href="${file}">Get</a><script>marker = 1</script>`);
    const first = await b.call('click', { selector: 'a' });
    expect(first.text).toContain('Downloaded report.csv (8 bytes)');
    expect((await b.agent.call('files', 'read_text', { path: savedPath(first) })).text).toContain('1,2');
    expect(await b.js('marker')).toBe(1);
    expect(basename(savedPath(await b.call('click', { selector: 'a' })))).toBe('report (1).csv');
    expect((await b.call('downloads')).json.at(-1)).toMatchObject({ state: 'saved', size_bytes: 8 });
  });

  test.each([
    [
      'a download attribute',
      () => `<a id=go download=x.txt href="${b.site.add((r) => r.end('body'))}">Get</a>`,
    ],
    ['a new tab', () => `<a id=go target=_blank href="${b.site.add(attachment('t.txt', 'body'))}">Get</a>`],
    [
      'a form',
      () =>
        `<form method=post action="${b.site.add(attachment('f.txt', 'body'))}"><button id=go>Get</button>`,
    ],
    [
      'a PDF',
      () =>
        `<a id=go href="${b.site.add((r) => r.writeHead(200, { 'content-type': 'application/pdf', 'content-disposition': 'inline; filename=a.pdf' }).end('body'))}">Get</a>`,
    ],
    [
      'a script',
      () => `<button id=go onclick="Object.assign(document.createElement('a'),
        { href: window.URL.createObjectURL(new Blob(['body'])), download: 'b.txt' }).click()">Get</button>`,
    ],
  ])('reports one from %s', async (_, html) => {
    await b.open(html());
    const result = await b.call('click', { selector: '#go' });
    expect(readFileSync(savedPath(result), 'utf8')).toBe('body');
    await expect.poll(async () => (await b.call('tabs_list')).json.length).toBe(1);
  });

  test("navigate saves a file, under a name that stays in the credential's folder", async () => {
    const plain = await b.call('navigate', { url: b.site.add(attachment('plain.csv', 'x')) });
    const odd = await b.call('navigate', { url: b.site.add(attachment('../../.bashrc', 'x')) });
    expect(dirname(savedPath(odd))).toBe(dirname(savedPath(plain)));
    expect(basename(savedPath(odd))).not.toMatch(/^\./);
  });

  test('says so when a transfer breaks off', async () => {
    const broken = (response) => {
      response.writeHead(200, {
        'content-disposition': 'attachment; filename=half.bin',
        'content-length': 99_999,
      });
      response.write('x'.repeat(5000), () => response.socket.end());
    };
    await b.open(`<a href="${b.site.add(broken)}">Get</a>`);
    expect((await b.call('click', { selector: 'a' })).text).toContain('The download of half.bin failed');
  });
});

describe('uploads', () => {
  const SHOW = 'onchange="this.files[0].text().then((t) => got = t)"';
  const write = (name, content) => writeFileSync(join(b.sandbox.work, name), content);

  test.each([
    ['a file input', `<input type=file aria-label=Pick ${SHOW}>`],
    ['the label of a hidden input', `<label>Pick<input type=file hidden ${SHOW}></label>`],
    [
      'a button that opens a chooser',
      `<button onclick="f.click()">Pick</button><input id=f type=file hidden ${SHOW}>`,
    ],
  ])('gives a file to %s', async (_, html) => {
    write('note.txt', 'hello');
    await b.call('upload', { ref: refOf(await b.open(html), '"Pick"'), paths: ['note.txt'] });
    await expect.poll(() => b.js('window.got')).toBe('hello');
  });

  test('a plain click on a chooser says to use upload', async () => {
    await b.open('<input type=file>');
    expect((await b.call('click', { selector: 'input' })).text).toContain('call upload');
  });

  test("refuses a missing file, a folder, too many, and handspan's own", async () => {
    await b.open('<input type=file>');
    write('a.txt', 'a');
    symlinkSync(join(b.sandbox.home, 'config.json'), join(b.sandbox.work, 'link.json'));
    const codeFor = async (...paths) => (await b.fail('upload', { selector: 'input', paths })).code;
    expect([await codeFor('none.txt'), await codeFor('.')]).toEqual(['not_found', 'not_found']);
    expect(await codeFor('a.txt', 'a.txt')).toBe('invalid_value');
    expect(await codeFor('link.json')).toMatch(/protected|denied/);
    expect(await b.js('document.querySelector("input").files.length')).toBe(0);
  });
});

test('prints a PDF without replacing a file', async () => {
  await b.open('<title>Invoice 7</title><h1>Total</h1>');
  expect(basename((await b.call('pdf')).json.path)).toBe('Invoice 7.pdf');
  writeFileSync(join(b.sandbox.work, 'out.pdf'), 'mine');
  const { path } = (await b.call('pdf', { path: 'out.pdf' })).json;
  expect(readFileSync(path, 'latin1')).toMatch(/^%PDF/);
  expect(readFileSync(join(b.sandbox.work, 'out.pdf'), 'utf8')).toBe('mine');
});

test('the files policy holds for uploads, downloads and PDFs', async () => {
  const root = join(b.sandbox.work, 'root');
  mkdirSync(root);
  writeFileSync(join(b.sandbox.work, 'outside.txt'), 'x');
  await b.open(`<input type=file><a href="${b.site.add(attachment('no.csv', 'x'))}">Get</a>`);
  const upload = () => b.fail('upload', { selector: 'input', paths: ['outside.txt'] });

  b.sandbox.writeConfig(browserConfig({ files: { roots: [root] } }));
  expect((await upload()).error).toContain('outside');
  expect((await b.fail('pdf', { path: 'escape.pdf' })).error).toContain('outside');

  b.sandbox.writeConfig(browserConfig({ policy: { deny: ['files'] } }));
  expect((await upload()).error).toBe('permission denied: files:read');
  expect((await b.fail('pdf')).error).toBe('permission denied: files:write');
  expect((await b.call('click', { selector: 'a' })).text).toContain('failed: permission denied: files:write');
});
