import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { addLogins, OFFLINE, startSite } from './site.ts';

export const browserConfig = ({ browser = {}, ...rest } = {}) => ({
  ...rest,
  browser: { ...browser, args: [OFFLINE, ...(browser.args ?? [])] },
});

/** An agent's `remote_browser`. */
export function browserOf(agent, site) {
  const call = (action, args = {}) => agent.call('browser', action, args);
  return {
    agent,
    call,
    fail: (action, args = {}) => agent.fail('browser', action, args),
    open: (html, args = {}) => call('navigate', { url: site.add(html), ...args }),
    js: async (expression) => (await call('eval_js', { expression })).json,
  };
}

/** A site, a handspan and one agent, for the tests of a file or a `describe` to share. */
export function useBrowser({ config = {}, env = {} } = {}) {
  const rig = {};
  beforeAll(async () => {
    const [site, sandbox] = [await startSite(), createSandbox({ config: browserConfig(config), env })];
    const connect = async (options) => browserOf(await sandbox.stdio(options), site);
    Object.assign(rig, { site, sandbox, connect }, await connect());
  });
  afterAll(async () => {
    await rig.sandbox.dispose();
    rig.site.close();
  });
  return rig;
}

/** A site and a handspan for one test alone. */
export async function ownBrowser({ config = {}, env = {} } = {}) {
  const [site, sandbox] = [await startSite(), createSandbox({ config: browserConfig(config), env })];
  onTestFinished(async () => {
    await sandbox.dispose();
    site.close();
  });
  const logins = addLogins(site);
  const wrap = (agent) => {
    const browser = browserOf(agent, site);
    return {
      ...browser,
      signIn: (name, args = {}) => browser.call('navigate', { url: logins.signIn(name), ...args }),
      who: async (args = {}) =>
        /title: (.*?),/.exec((await browser.call('navigate', { url: logins.whoAmI, ...args })).text)[1],
    };
  };
  return { site, sandbox, logins, wrap, connect: async (options) => wrap(await sandbox.stdio(options)) };
}
