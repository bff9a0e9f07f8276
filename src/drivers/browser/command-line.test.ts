import { expect, test } from 'vitest';
import { browserSettings } from '../../core/settings/browser.ts';
import { browserArguments, browserEnvironment } from './command-line.ts';

const argumentsFor = (mode, isRoot, settings = {}) =>
  browserArguments(browserSettings.parse(settings), '/p', mode, isRoot);

test.each(['headed', 'headless', 'by-hand'])(
  '%s: keeps the sandbox but for root, the keychain and extensions',
  (mode) => {
    expect(argumentsFor(mode, false).join(' ')).not.toMatch(
      /sandbox|keychain|password-store|disable-extensions|debugging-port/,
    );
    expect(argumentsFor(mode, true)).toContain('--no-sandbox');
  },
);

test("adds the user's features to ours", () => {
  const args = argumentsFor('headed', false, { args: ['--disable-features=Mine'] });
  expect(args.filter((arg) => arg.startsWith('--disable-features='))).toEqual([
    expect.stringMatching(/Translate.*,Mine$/),
  ]);
});

test('passes on the proxy and the session, through which the keychain is reached, and no secret', () => {
  const session = { DBUS_SESSION_BUS_ADDRESS: 'bus' };
  expect(browserEnvironment({ https_proxy: 'p', API_KEY: 'k' }, session)).toEqual({
    https_proxy: 'p',
    ...session,
  });
});
