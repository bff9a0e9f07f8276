import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browserConfig, ownBrowser } from './rig.ts';

const BOTD = readFileSync(
  createRequire(import.meta.url)
    .resolve('@fingerprintjs/botd')
    .replace('.cjs.', '.esm.'),
);

async function verdictOf(b, site) {
  const library = site.add((response) => response.setHeader('content-type', 'text/javascript').end(BOTD));
  await b.open('<p>');
  return b.js(`import('${library}').then(async ({ load }) => (await load({ monitoring: false })).detect())`);
}

test('BotD sees no bot, and does see one with stealth off', async () => {
  const plain = await ownBrowser();
  expect(await verdictOf(await plain.connect(), plain.site)).toEqual({ bot: false });
  expect(plain.site.requests.map(({ headers }) => JSON.stringify(headers)).join()).not.toMatch(/headless/i);
  const open = await ownBrowser({ config: { browser: { stealth: false } } });
  expect(await verdictOf(await open.connect(), open.site)).toMatchObject({ bot: true });
});

test('leaves no global, DOM change or sign of a debugger in the page', async () => {
  const b = await (await ownBrowser()).connect();
  await b.open(`<input><button>Go</button><script>{
    const names = () => Reflect.ownKeys(window).map(String).join();
    const seen = { changes: 0, inspected: false };
    window.report = () => ({ ...seen, globals: names() === before, webdriver: navigator.webdriver, timer: String(setTimeout) });
    const before = names();
    onload = () => new MutationObserver(() => seen.changes++).observe(document, { subtree: true, childList: true, attributes: true });
    onclick = () => console.debug(Object.create(new Proxy({}, { ownKeys: () => (seen.inspected = true, []) })));
  }</script>`);
  await b.call('fill_form', { fields: [{ selector: 'input', value: 'x' }], submit: 'text=Go' });
  for (const action of ['snapshot', 'read', 'screenshot']) await b.call(action);
  expect(await b.js('report()')).toEqual({
    changes: 0,
    inspected: false,
    globals: true,
    webdriver: false,
    timer: expect.stringContaining('[native code]'),
  });
});

test('asks for nothing but the pages that it was sent to', async () => {
  const { sandbox, connect } = await ownBrowser();
  const log = join(sandbox.work, 'net.json');
  sandbox.writeConfig(browserConfig({ browser: { args: [`--log-net-log=${log}`] } }));
  const b = await connect();
  await b.open('<form><input name=email><input type=password><textarea></textarea></form>');
  await b.call('type', { selector: 'textarea', text: 'speling', delay: 300 });
  await sandbox.cli(['stop']);
  const urls = JSON.parse(readFileSync(log, 'utf8')).events.flatMap(({ params }) => params?.url ?? []);
  expect([...new Set(urls.map((url) => new URL(url).hostname))]).toEqual(['127.0.0.1']);
});
