// handspan and its peers behind one interface, each tuned, on the same Chromium and a persistent profile.

import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { OFFLINE } from '../../test/browser/site.ts';
import { createSandbox } from '../../test/support/sandbox.ts';
import { connectPeer, installPeers } from '../harness.ts';

const CHROMIUM = which.sync('chromium');
/** No peer shrinks a screenshot for free, so all get a viewport that needs no shrinking. */
const VIEWPORT = '1280x720';
const QUALITY = 75;
/** What handspan turns off for speed, the peers get turned off too. */
const FLAGS = [
  OFFLINE,
  '--disable-features=BackForwardCache,DeferRendererTasksAfterInput,PreloadTopChromeWebUI,RenderDocument,WebUIOmniboxAimPopup,WebUIOmniboxPopup,AutofillServerCommunication,PasswordLeakDetection,Translate',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

/** Counts what an agent would pay for. */
function metered(client) {
  const meter = { calls: 0, chars: 0 };
  async function call(name, args = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args }, { timeout: 180_000 });
    const text = content.flatMap((block) => block.text ?? []).join('\n');
    if (isError) throw new Error(`${name} failed: ${text}`);
    meter.calls++;
    meter.chars += text.length;
    return { text, image: content.find((block) => block.type === 'image')?.data };
  }
  return { meter, call, text: async (name, args) => (await call(name, args)).text };
}

/** The ref on the line of the control with this name. All four write `role "name"`. */
function refIn(page, name, pattern = /ref=(\w+)/) {
  const lines = page.split('\n').filter((line) => /textbox|searchbox|button|link/.test(line));
  const ref = pattern.exec(lines.find((line) => line.includes(`"${name}"`)) ?? '')?.[1];
  if (!ref) throw new Error(`No ref for ${name} in:\n${page}`);
  return ref;
}

async function lookUntil(expected, first, look) {
  let page = first;
  for (let tries = 0; !page.includes(expected); tries++) {
    if (tries > 200) throw new Error(`Never saw ${expected} in:\n${page}`);
    page = await look();
  }
  return page;
}

export async function handspan(settings = {}) {
  const sandbox = createSandbox({
    config: { browser: { path: CHROMIUM, viewport: VIEWPORT, args: [OFFLINE], ...settings } },
  });
  const { meter, call } = metered((await sandbox.stdio()).client);
  const run = (action, args = {}) => call('remote_browser', { action, ...args });
  const text = async (action, args) => (await run(action, args)).text;
  const fieldsOf = (page, values) =>
    Object.entries(values).map(([name, value]) => ({ ref: refIn(page, name), value }));
  return {
    meter,
    go: (url) => text('navigate', { url, snapshot: false }),
    open: (url) => text('navigate', { url }),
    snapshot: () => text('snapshot', { max_chars: 50_000_000 }),
    fill: (page, values) => text('fill_form', { fields: fieldsOf(page, values), snapshot: false }),
    async step(page, values, button, expected) {
      const [fields, ref] = [fieldsOf(page, values), refIn(page, button)];
      const result = await (fields.length
        ? text('fill_form', { fields, submit: ref })
        : text('click', { ref }));
      if (!result.includes(expected)) throw new Error(`The result lacks ${expected}:\n${result}`);
      return result;
    },
    screenshot: async () => (await run('screenshot')).image,
    close: () => sandbox.dispose(),
  };
}

async function playwright(modules, folder, env) {
  const config = join(folder, 'config.json');
  writeFileSync(config, JSON.stringify({ browser: { launchOptions: { args: FLAGS } } }));
  const flags = `--headless --timeout-settle 0 --snapshot-mode none --codegen none --viewport-size ${VIEWPORT}`;
  const paths = [
    '--config',
    config,
    '--executable-path',
    CHROMIUM,
    '--user-data-dir',
    join(folder, 'profile'),
  ];
  const client = await connectPeer(
    process.execPath,
    [join(modules, '@playwright/mcp/cli.js'), ...flags.split(' '), ...paths],
    env,
    folder,
  );
  const { meter, call, text } = metered(client);
  const snapshot = () => text('browser_snapshot');
  const go = (url) => text('browser_navigate', { url });
  const fill = (page, values) =>
    text('browser_fill_form', {
      fields: Object.entries(values).map(([name, value]) => ({
        name,
        value,
        type: 'textbox',
        target: refIn(page, name),
      })),
    });
  return {
    meter,
    go,
    open: (url) => go(url).then(snapshot),
    snapshot,
    fill,
    async step(page, values, button, expected) {
      if (Object.keys(values).length) await fill(page, values);
      await text('browser_click', { target: refIn(page, button) });
      return lookUntil(expected, '', snapshot);
    },
    screenshot: async () => (await call('browser_take_screenshot', { type: 'jpeg', scale: 'css' })).image,
    close: () => client.close(),
  };
}

async function devtools(modules, folder, env) {
  const main = join(modules, 'chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js');
  const flags = [
    ...'--headless --no-usage-statistics --no-performance-crux --no-page-id-routing --no-source-maps'.split(
      ' ',
    ),
    ...['emulation', 'network', 'performance'].map((category) => `--no-category-${category}`),
    ...[`--viewport=${VIEWPORT}`, `--executablePath=${CHROMIUM}`, `--userDataDir=${join(folder, 'profile')}`],
    ...FLAGS.map((flag) => `--chromeArg=${flag}`),
  ];
  const client = await connectPeer(
    process.execPath,
    [main, ...flags],
    { ...env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    folder,
  );
  const { meter, call, text } = metered(client);
  const uidIn = (page, name) => refIn(page, name, /uid=(\w+)/);
  const snapshot = () => text('take_snapshot');
  const go = (url) => text('navigate_page', { url });
  const fill = (page, values) =>
    text('fill_form', {
      elements: Object.entries(values).map(([name, value]) => ({ uid: uidIn(page, name), value })),
    });
  return {
    meter,
    go,
    open: (url) => go(url).then(snapshot),
    snapshot,
    fill,
    async step(page, values, button, expected) {
      if (Object.keys(values).length) await fill(page, values);
      return lookUntil(
        expected,
        await text('click', { uid: uidIn(page, button), includeSnapshot: true }),
        snapshot,
      );
    },
    screenshot: async () => (await call('take_screenshot', { format: 'jpeg', quality: QUALITY })).image,
    close: () => client.close(),
  };
}

/** Each step is one batch, which is told what text to wait for: more than a real agent would know. */
async function agentBrowser(modules, folder, env) {
  const program = join(modules, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(program, 0o755);
  const settings = {
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
    AGENT_BROWSER_PROFILE: join(folder, 'profile'),
    AGENT_BROWSER_ARGS: FLAGS.join('\n'),
  };
  const client = await connectPeer(
    program,
    ['mcp', '--tools', 'core,debug'],
    { ...env, ...settings },
    folder,
  );
  const { meter, call, text } = metered(client);
  const batch = async (commands) => text('agent_browser_batch', { commands, bail: true, omitCommand: true });
  const fills = (page, values) =>
    Object.entries(values).map(([name, value]) => ['fill', `@${refIn(page, name)}`, value]);
  const unescaped = (json) => json.replaceAll('\\n', '\n').replaceAll('\\"', '"');
  await batch([
    ['open', 'about:blank'],
    ['set', 'viewport', ...VIEWPORT.split('x')],
  ]);
  return {
    meter,
    go: (url) => text('agent_browser_open', { url }),
    open: (url) => batch([['open', url], ['snapshot']]).then(unescaped),
    snapshot: () => text('agent_browser_snapshot', { interactive: false }),
    fill: (page, values) => batch(fills(page, values)),
    async step(page, values, button, expected, isInstant) {
      const wait = isInstant ? [] : [['wait', '--text', expected]];
      const commands = [...fills(page, values), ['click', `@${refIn(page, button)}`], ...wait, ['snapshot']];
      return lookUntil(expected, unescaped(await batch(commands)), this.snapshot);
    },
    screenshot: async () =>
      (await call('agent_browser_screenshot', { format: 'jpeg', quality: QUALITY })).image,
    close: () => call('agent_browser_close').finally(() => client.close()),
  };
}

/** Runs `measure` with all four, and closes them. */
export async function withContenders(measure) {
  const modules = installPeers('browser');
  const root = mkdtempSync(join(tmpdir(), 'peers-'));
  const tools = { handspan: await handspan() };
  try {
    const peers = { 'Playwright MCP': playwright, 'DevTools MCP': devtools, 'agent-browser': agentBrowser };
    for (const [name, start] of Object.entries(peers)) {
      const folder = join(root, start.name);
      mkdirSync(folder);
      tools[name] = await start(modules, folder, { PATH: process.env.PATH, HOME: folder });
    }
    await measure(tools);
  } finally {
    for (const tool of Object.values(tools)) await tool.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export const forEach = (tools, contender) =>
  Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, contender(tool, name)]));
