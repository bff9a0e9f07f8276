import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findGraphicalSession, searchLoginSession } from '../../src/drivers/graphical-session.ts';
import { startXSession } from './x-session.ts';

let session;
let login;

beforeAll(async () => {
  session = await startXSession({ width: 320, height: 320 });
  login = { DISPLAY: session.env.DISPLAY, XAUTHORITY: session.env.XAUTHORITY, XDG_SESSION_TYPE: 'x11' };
});

afterAll(() => session.stop());

/** Searches a /proc that holds processes with these environments, the oldest first. */
function searchAmong(...environments) {
  const proc = mkdtempSync(join(session.home, 'proc-'));
  for (const [age, env] of environments.entries()) {
    const folder = join(proc, String(900 - age));
    mkdirSync(folder);
    writeFileSync(
      join(folder, 'environ'),
      Object.entries(env)
        .map((pair) => `${pair.join('=')}\0`)
        .join(''),
    );
    writeFileSync(join(folder, 'stat'), `1 (a) b) ${'0 '.repeat(19)}${age} 0`);
  }
  return searchLoginSession(proc);
}

it("finds the user's login, and takes only the session's variables", () => {
  const bus = { DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/user/1000/bus' };
  expect(searchAmong({ TERM: 'xterm' }, { ...login, ...bus, API_KEY: 'secret' }, login)).toEqual({
    ...login,
    ...bus,
  });
});

it("passes over another program's Xvfb, a private desktop and a session that has ended", () => {
  const { XDG_SESSION_TYPE: _, ...xvfb } = login;
  expect(
    searchAmong(xvfb, session.env, { ...login, XAUTHORITY: join(session.home, 'gone') }),
  ).toBeUndefined();
});

it('takes an empty DISPLAY for no display', async () => {
  expect(await findGraphicalSession({ DISPLAY: '' })).toBeUndefined();
});
