import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browserProcesses, mainProcess } from './browser-processes.ts';
import { ownBrowser } from './rig.ts';
import { attachment } from './site.ts';

const untilGone = (folder) => expect.poll(() => browserProcesses(folder)).toEqual([]);

function killBrowser(folder) {
  process.kill(-mainProcess(folder).pid, 'SIGKILL');
  return untilGone(folder);
}

test('a session login, and then a logout, survive a restart and a killed host or browser', async () => {
  const { sandbox, site, logins, connect } = await ownBrowser();
  let b = await connect();
  await b.signIn('ada');
  await b.js('localStorage.token = "kept"');
  await sandbox.cli(['stop']);
  expect(browserProcesses(sandbox.home)).toEqual([]);
  b = await connect();
  const requests = site.requests.length;
  expect(await b.who()).toBe('who=ada');
  expect(await b.js('localStorage.token')).toBe('kept');
  // No tab of the last run came back.
  expect(site.requests.slice(requests).filter(({ path }) => path !== '/favicon.ico')).toHaveLength(1);

  await b.signIn('bo');
  await killBrowser(sandbox.home);
  expect((await b.fail('snapshot')).code).toBe('tab_closed');
  expect(await b.who()).toBe('who=bo');

  await b.call('navigate', { url: logins.signOut });
  await killBrowser(sandbox.home);
  expect(await b.who()).toBe('nobody');

  await b.signIn('cy');
  await b.open('<button onclick="onbeforeunload = (e) => e.preventDefault(); alert(1)">Stay</button>');
  await b.call('click', { selector: 'button' });
  process.kill(await sandbox.hostPid(), 'SIGKILL');
  await untilGone(sandbox.home);
  expect(await (await connect()).who()).toBe('who=cy');
});

test('named and temporary profiles have logins of their own', async () => {
  const { sandbox, connect } = await ownBrowser();
  const b = await connect();
  await b.signIn('home');
  await b.signIn('work', { profile: 'Work' });
  await b.signIn('guest', { profile: 'temporary' });
  expect((await b.call('tabs_list')).json.map(({ profile }) => profile)).toEqual([
    undefined,
    'work',
    'temporary',
  ]);
  expect(await b.who()).toBe('who=guest');
  await b.call('tab_close');
  expect(await b.who({ profile: 'temporary' })).toBe('nobody');
  await b.call('tab_close');
  expect([await b.who({ profile: 'work' }), await b.who({ profile: 'default' })]).toEqual([
    'who=work',
    'who=home',
  ]);
  await expect
    .poll(() => readdirSync(sandbox.home, { recursive: true }).filter((p) => p.includes('profile-')))
    .toEqual([]);
  expect((await b.fail('navigate', { url: 'about:blank', profile: '../x' })).code).toBe('invalid_params');
});

test('users never share cookies, and credentials never share tabs or downloads', async () => {
  const { sandbox, site, wrap } = await ownBrowser();
  const tokens = [];
  for (const [name, user] of [
    ['a1', 'ada'],
    ['a2', 'ada'],
    ['b1', 'bo'],
  ])
    tokens.push(await sandbox.token(name, '--user', user));
  const gateway = await sandbox.serve();
  const [ada, adaToo, bo] = await Promise.all(tokens.map(async (token) => wrap(await gateway.http(token))));
  await ada.signIn('ada');
  await ada.call('navigate', { url: site.add(attachment('mine.csv', 'x')) });
  expect((await adaToo.call('tabs_list')).json).toEqual([]);
  expect((await adaToo.call('downloads')).json).toEqual([]);
  expect((await adaToo.fail('snapshot', { tab: 't1' })).code).toBe('no_such_tab');
  expect([await adaToo.who(), await bo.who()]).toEqual(['who=ada', 'nobody']);

  for (const url of [gateway.url, gateway.url.replace('127.0.0.1', 'localhost')]) {
    expect((await bo.fail('navigate', { url })).code).toBe('url_refused');
  }
  await bo.open(`<a href="${gateway.url}">Console</a>`);
  expect((await bo.fail('click', { selector: 'a' })).code).toBe('url_refused');

  let isOpen = true;
  await ada.open(
    `<script>new EventSource('${site.add((response) =>
      response
        .on('close', () => {
          isOpen = false;
        })
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write('\n'),
    )}')</script>`,
  );
  await sandbox.cli(['token', 'revoke', 'a1']);
  await expect.poll(() => isOpen).toBe(false);
});

test('agents work at once in tabs of their own, and one that reconnects carries on', async () => {
  const { sandbox, site, connect } = await ownBrowser();
  const agents = await Promise.all([0, 1, 2].map(() => connect()));
  const typed = await Promise.all(
    agents.map(async (b, n) => {
      await b.open('<input onblur="lostFocus = true">');
      await b.call('type', { selector: 'input', text: `agent ${n} `.repeat(5) });
      await b.call('screenshot');
      return b.js('[document.activeElement.value, window.lostFocus]');
    }),
  );
  expect(typed).toEqual([0, 1, 2].map((n) => [`agent ${n} `.repeat(5), null]));

  await agents[1].agent.close();
  await expect.poll(async () => (await sandbox.cli(['browser', 'snapshot'])).stdout).toContain('agent 1');
  await sandbox.cli(['browser', 'navigate', '--url', site.add('<p>From the shell')]);
  expect((await sandbox.cli(['browser', 'get_text'])).stdout).toContain('From the shell');
  expect((await agents[0].call('snapshot')).text).toContain('agent 0');
});

test("the browser is private: a pipe, a closed folder, and none of the client's secrets", async () => {
  const { sandbox, connect } = await ownBrowser({ env: { MY_API_KEY: 'hush' } });
  await (await connect()).open('<p>');
  const { pid, command } = mainProcess(sandbox.home);
  expect(command).toContain('--remote-debugging-pipe');
  expect(command).not.toContain('--remote-debugging-port');
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('hush');
  expect(statSync(/--user-data-dir=(\S+)/.exec(command)[1]).mode & 0o77).toBe(0);
});

test('a missing or broken browser fails with the fix, in calls and in doctor', async () => {
  const { sandbox, connect } = await ownBrowser();
  const env = { PATH: join(sandbox.work, 'nothing') };
  const error = await (await connect({ env })).fail('navigate', { url: 'about:blank' });
  expect(error).toMatchObject({
    code: 'browser_not_found',
    next: expect.stringContaining('install chromium'),
  });
  expect((await sandbox.cli(['doctor'], { env })).stdout).toContain('install chromium');
  const broken = await connect({ env: { HANDSPAN_BROWSER_PATH: '/bin/false' } });
  expect((await broken.fail('navigate', { url: 'about:blank' })).code).toBe('browser_launch_failed');
});
