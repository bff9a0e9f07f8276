import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { browserConfig, useBrowser } from '../browser/rig.ts';
import { connectConsole } from '../console/rig.ts';
import { request } from '../support/http.ts';

const browser = { viewport: '800x600' };
const rig = useBrowser({ config: { browser } });
let page;
beforeAll(async () => {
  page = await connectConsole(rig.sandbox);
});
afterAll(() => page.socket.close());

test('lists navigations and errors, with no queries, and leaves the console log as it was', async () => {
  const url = rig.site.add(`<script>console.log('fine'); console.error('broken', 7);
    Promise.reject(new RangeError('refused')); missing()</script>`);
  await rig.call('navigate', { url: `${url}?token=abc` });
  await rig.js(`history.pushState(0, '', '/inner?token=abc')`);
  await expect
    .poll(async () => (await page.ask('pageEvents')).map(({ kind, tab, text }) => `${kind} ${tab} ${text}`))
    .toEqual([
      `navigation t1 ${url}`,
      'error t1 broken 7',
      'error t1 Uncaught ReferenceError: missing is not defined',
      'error t1 Uncaught (in promise) RangeError: refused',
      `navigation t1 ${rig.site.at('/inner')}`,
    ]);
  expect((await rig.call('console')).text).not.toContain('[debug]');
});

test('lists the profiles', async () => {
  const folder = join(rig.sandbox.home, 'profiles/default');
  expect(await page.ask('profiles')).toEqual([{ name: 'default', user: null, folder, open: true }]);
});

test('records a picture of each action once asked to, for signed-in eyes only, within its cap', async () => {
  const folder = join(rig.sandbox.home, 'state/frames');
  expect(existsSync(folder)).toBe(false);
  await page.ask('setRecording', { on: true });
  expect(page.latest.state.recording).toBe(true);
  await rig.open('<body style="background:red">');
  await rig.js(`document.body.style.background = 'blue'`);
  await expect
    .poll(async () => (await page.ask('frames')).map(({ action }) => action))
    .toEqual(['browser:navigate', 'browser:eval_js']);
  const addresses = (await page.ask('frames')).map(({ id }) => `${page.base}/console/frames/${id}`);
  const colours = addresses.map(async (address) => {
    const response = await fetch(address, { headers: { cookie: page.cookie } });
    return (await sharp(await response.arrayBuffer()).stats()).dominant;
  });
  expect(await Promise.all(colours)).toMatchObject([
    { r: 248, b: 8 },
    { r: 8, b: 248 },
  ]);
  expect((await request(addresses[0])).status).toBe(401);

  rig.sandbox.writeConfig(browserConfig({ browser, live: { record: true, record_max_mb: 0.1 } }));
  for (const letter of 'abcd') await rig.open(`<p>${`${letter}xyz `.repeat(300)}`);
  await expect
    .poll(async () => (await request(addresses[0], { headers: { cookie: page.cookie } })).status)
    .toBe(404);
  const bytes = () => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  await expect.poll(bytes).toBeLessThanOrEqual(100_000);
});
