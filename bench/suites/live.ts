// The live view, with Chromium as the viewer: frame rate, key to pixel, a still screen, and the cost to agents.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { browserConfig, browserOf } from '../../test/browser/rig.ts';
import { startSite } from '../../test/browser/site.ts';
import { consoleLink, launchViewer } from '../../test/console/rig.ts';
import { startXSession } from '../../test/desktop/x-session.ts';
import { personAt } from '../../test/live/person.ts';
import { createSandbox } from '../../test/support/sandbox.ts';
import { median, report, reportRatio } from '../harness.ts';
import { installVnc, openNoVnc } from '../peers/live/novnc.ts';
import { cpuSeconds, keyToPixel, PROBE } from '../peers/live/probes.ts';

const KEYS = 31;
const WATCH_MS = 3000;
/** Long enough that one collection of garbage does not decide the figure. */
const STILL_MS = 10_000;
const PROSE = Array.from(
  { length: 400 },
  (_, index) =>
    `<p><b>Section ${index}.</b> ${'Several viewers watch one page while an agent works in it. '.repeat(12)}`,
).join('');
const ARTICLE = `<body style="background:white;font:18px sans-serif">
  <div id="lamp" style="position:fixed;inset:0 80% 80% 0;background:lime"></div>
  <div style="position:fixed;right:0"><button onclick="count.textContent++">Add</button><output id="count">0</output></div>${PROSE}
  <script>onkeydown = ({ key }) => lamp.style.background = key === 'r' ? 'red' : 'blue'</script>`;
const IN_LAMP = [0.02, 0.05];
/** Paints its first rows in the colour of each key. */
const LAMP_TERMINAL = `while read -rsn1 key; do [ $key = r ] && colour=41 || colour=44; printf '\\e[H\\e[%sm\\e[K\\n\\e[K\\n\\e[K\\n\\e[K' $colour; done`;

const framesIn = (page) => page.evaluate('frameCount');

async function scrolling({ browser, person }) {
  const before = await framesIn(person.page);
  const scrolled = await browser.js(`new Promise((done) => {
    const end = performance.now() + ${WATCH_MS};
    const step = () => { scrollBy(0, 12); performance.now() < end ? requestAnimationFrame(step) : done(scrollY); };
    step();
  })`);
  const rate = ((await framesIn(person.page)) - before) / (WATCH_MS / 1000);
  assert(scrolled > 500);
  report({
    measure: 'Browser view while scrolling',
    figures: { handspan: rate },
    unit: 'frames/s',
    target: '25',
    met: rate >= 25,
  });
}

/** Medians. The contenders take turns, with a typist's pause between keys. */
async function keyLatency(contenders) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -2; round < KEYS; round++) {
    for (const [name, { page, prepare }] of Object.entries(contenders)) {
      prepare?.();
      await page.bringToFront();
      await sleep(90 + (round % 7) * 5);
      const ms = await keyToPixel(page, round % 2 ? 'r' : 'b', IN_LAMP);
      if (round >= 0) times[name].push(ms);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]));
}

const reportLatency = (surface, handspan) =>
  report({
    measure: `Key press to pixels, ${surface}`,
    figures: { handspan },
    target: 'under 80 ms',
    met: handspan < 80,
  });

async function still(surface, { sandbox, person }) {
  const pid = await sandbox.hostPid();
  await sleep(1000);
  const [frames, cpu] = [await framesIn(person.page), cpuSeconds(pid)];
  await sleep(STILL_MS);
  const percent = ((cpuSeconds(pid) - cpu) / (STILL_MS / 1000)) * 100;
  const sent = (await framesIn(person.page)) - frames;
  report({
    measure: `A still ${surface}: the host and all that it started`,
    figures: { handspan: percent },
    unit: '% of a core',
    target: 'no frames, under 2%',
    result: `${sent} frames`,
    met: sent === 0 && percent < 2,
  });
}

/** Times the same calls with no console open and with five, in alternating blocks. */
async function withFiveViewers({ person, newPage }, colour, calls) {
  const home = new URL('.', person.page.url()).href;
  const pages = [person.page, ...(await Promise.all([1, 2, 3, 4].map(newPage)))];
  const times = Object.fromEntries(Object.keys(calls).map((name) => [name, [[], []]]));
  let frames = 0;
  for (let block = 0; block < 6; block++) {
    const watched = block % 2;
    await Promise.all(pages.map((page) => page.goto(watched ? home : 'about:blank')));
    if (watched) await Promise.all(pages.map((page) => personAt(page).sees(colour, 0.995, 0.5)));
    await sleep(700);
    for (const [name, call] of Object.entries(calls)) {
      for (let round = 0; round < 12; round++) {
        const start = performance.now();
        await call(round);
        times[name][watched].push(performance.now() - start);
      }
    }
    if (watched) frames += Math.min(...(await Promise.all(pages.map(framesIn))));
  }
  assert(frames > 4, 'Every viewer must have been shown the work.');
  for (const [name, [alone, watched]] of Object.entries(times)) {
    const figures = { 'no viewer': median(alone), 'five viewers': median(watched) };
    const slower = (figures['five viewers'] / figures['no viewer'] - 1) * 100;
    report({
      measure: name,
      figures,
      target: 'at most 25% slower',
      result: `${Math.round(slower)}%`,
      met: slower <= 25,
    });
  }
  await Promise.all(pages.slice(1).map((page) => page.close()));
}

async function browserView(rig) {
  const { browser, person, site } = rig;
  const url = site.add(ARTICLE);
  await browser.call('navigate', { url });
  await person.sees('lime', ...IN_LAMP);
  await sleep(1000);
  await scrolling(rig);
  await person.takeOver();
  await person.picture.focus();
  reportLatency('browser', (await keyLatency({ handspan: person })).handspan);
  await person.handBack();
  await still('page', rig);
  const shows = async (reply, text) => assert((await reply).text.includes(text));
  await withFiveViewers(rig, 'white', {
    'Browser `navigate`': (round) => shows(browser.call('navigate', { url: `${url}?${round}` }), 'Section 1'),
    'Browser `click`': (round) => shows(browser.call('click', { selector: 'button' }), `${round + 1}`),
    'Browser `scroll`': () => shows(browser.call('scroll', { direction: 'down' }), 'Scrolled'),
    'Browser `screenshot`': async () => assert((await browser.call('screenshot')).images.length === 1),
  });
  await browser.call('tab_close');
}

async function desktopView(rig) {
  const { agent, person, session, site, newPage } = rig;
  session.start('xterm', ['-bg', 'white', '-maximized', '-T', 'lamp', '-e', 'bash', '-c', LAMP_TERMINAL]);
  await agent.call('desktop', 'wait', { title: 'lamp' });
  await person.sees('white');
  await person.takeOver();
  await person.picture.focus();

  // The peer has a display of its own, and is stopped while we are timed: tuned, it polls without pause.
  const other = await startXSession();
  try {
    other.start('xterm', ['-bg', 'white', '-maximized', '-e', 'bash', '-c', LAMP_TERMINAL]);
    const page = await newPage();
    const server = await openNoVnc(other, page, site);
    await sleep(1000);
    await page.locator('canvas').click();
    const figures = await keyLatency({
      handspan: { page: person.page, prepare: () => server.kill('SIGSTOP') },
      'noVNC with x11vnc': { page, prepare: () => server.kill('SIGCONT') },
    });
    reportLatency('desktop', figures.handspan);
    reportRatio('The same beside noVNC', figures, 1);
    await page.close();
  } finally {
    await other.stop();
  }
  await person.handBack();
  await still('desktop', rig);
  const pictures = async (action, args) =>
    assert((await agent.call('desktop', action, args)).images.length === 1);
  await withFiveViewers(rig, 'white', {
    'Desktop `press_key`': (round) => pictures('press_key', { keys: round % 2 ? 'b' : 'r' }),
    'Desktop `screenshot`': () => pictures('screenshot'),
  });
}

export default async function live() {
  installVnc();
  const [site, viewer, session] = await Promise.all([startSite(), launchViewer(), startXSession()]);
  // On a desktop with a keyring that was never set up, the browser would wait for its password.
  const sandbox = createSandbox({
    env: session.env,
    config: browserConfig({ browser: { headless: true, args: ['--password-store=basic'] } }),
  });
  try {
    const context = await viewer.newContext({ viewport: { width: 1440, height: 900 } });
    await context.addInitScript(PROBE);
    const newPage = () => context.newPage();
    const agent = await sandbox.stdio();
    const person = personAt(await newPage());
    await person.page.goto(await consoleLink(sandbox));
    const rig = { site, session, sandbox, agent, browser: browserOf(agent, site), person, newPage };
    await browserView(rig);
    await desktopView(rig);
  } finally {
    await viewer.close();
    await sandbox.dispose();
    await session.stop();
    site.close();
  }
}
