// Eight agents share one browser, each checking that every result is its own.
// Run it with: npm run build && npx tsx bench/browser/soak.ts [MINUTES]

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { browserProcesses } from '../../test/browser/browser-processes.ts';
import { attachment, OFFLINE, refOf, startSite } from '../../test/browser/site.ts';
import { residentMb } from '../../test/support/processes.ts';
import { createSandbox } from '../../test/support/sandbox.ts';

const AGENTS = 8;
const minutes = Number(process.argv[2] ?? 10);
const site = await startSite();
const sandbox = createSandbox({ config: { browser: { args: [OFFLINE] } } });
const echo = site.add((response, { body }) => response.end(`Saved ${body}`));
const file = site.add((response, { query }) => attachment('mark.txt', query.get('mark'))(response));
const form = site.add((response, { query }) =>
  response.end(`<title>${query.get('mark')}</title><input aria-label="Mark" id="mark"><p id="said"></p>
    <button onclick="fetch('${echo}', { method: 'POST', body: mark.value }).then((r) => r.text()).then((t) => said.textContent = t)">Save</button>
    <a href="${file}?${query}">File</a> <a href="?${query}" target="_blank">Again</a>`),
);

let calls = 0;
let isRunning = true;
const failures = [];

async function round(agent, mark, count) {
  async function call(action, args = {}) {
    const result = await agent.call('browser', action, args);
    calls++;
    for (const [seen] of result.text.matchAll(/mark-\d+-\d+/g)) assert.equal(seen, mark, 'a crossed result');
    return result;
  }
  const page = await call('navigate', { url: `${form}?mark=${mark}` });
  await call(count % 2 ? 'fill' : 'type', { ref: refOf(page, 'Mark'), value: mark, text: mark });
  assert.match((await call('click', { ref: refOf(page, 'Save') })).text, new RegExp(`Saved ${mark}`));
  if (count % 5 === 0) assert.equal((await call('screenshot')).images.length, 1);
  if (count % 10 !== 0) return;
  const [, path] = /Downloaded .* to (.+)/.exec((await call('click', { ref: refOf(page, 'File') })).text);
  assert.equal(readFileSync(path, 'utf8'), mark);
  const [, tab] = /new tab (t\d+)/.exec((await call('click', { ref: refOf(page, 'Again') })).text);
  await call('snapshot', { tab });
  await call('tab_close', { tab });
}

async function work(number) {
  const agent = await sandbox.stdio();
  for (let count = 0; isRunning; count++) {
    await round(agent, `mark-${number}-${count}`, count).catch((error) => failures.push(error));
  }
}

/** Proportional size, since a browser's processes share much of their memory. */
function sharedMb(pid) {
  try {
    return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1000;
  } catch {
    return 0;
  }
}

const workers = Array.from({ length: AGENTS }, (_, number) => work(number));
console.log('| Minute | Calls | Failures | Host MB | Browser MB |\n|---|---|---|---|---|');
for (let minute = 1; minute <= minutes; minute++) {
  await sleep(60_000);
  site.requests.length = 0;
  const browser = browserProcesses(sandbox.home).reduce((sum, { pid }) => sum + sharedMb(pid), 0);
  const figures = [minute, calls, failures.length, residentMb(await sandbox.hostPid()), browser];
  console.log(`| ${figures.map(Math.round).join(' | ')} |`);
}
isRunning = false;
await Promise.all(workers);
await sandbox.dispose();
site.close();
for (const failure of failures.slice(0, 10)) console.error(failure);
process.exitCode = failures.length ? 1 : 0;
