// Compares the roles and names in snapshots with Chromium's own accessibility tree.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { Connection } from '../../src/drivers/browser/cdp.ts';
import { CONTROLS } from '../../src/drivers/browser/page/roles.ts';
import { OFFLINE } from '../../test/browser/site.ts';
import { createSandbox } from '../../test/support/sandbox.ts';
import { LOGIN, startApps } from '../browser/apps.ts';
import { installDebianPackages, serveFolder } from '../browser/static-files.ts';
import { report } from '../harness.ts';

/** Chromium's names for roles that ARIA lacks or calls otherwise. */
const ARIA_ROLES = {
  ...Object.fromEntries(['Date', 'DateTime', 'InputTime', 'ColorWell'].map((role) => [role, 'textbox'])),
  ...Object.fromEntries(
    ['backlink', 'biblioref', 'glossref', 'noteref'].map((role) => [`doc-${role}`, 'link']),
  ),
  DisclosureTriangle: 'button',
  DisclosureTriangleGrouped: 'button',
};

/** Their parts are the browser's own, which a snapshot gives as the control's value or options. */
const COMPOSITE = /^(Date|DateTime|InputTime|MenuListPopup|Video|Audio)$/;

const entry = (role, name) =>
  `${role} ${JSON.stringify(
    name
      .replace(/[\ue000-\uf8ff]/g, '')
      .replace(/[\s\u200b]+/g, ' ')
      .trim(),
  )}`;

/** Looks at the same tab through a debugging port, which only this check opens. */
async function chromiumsControls(profile, pageUrl) {
  const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
  const targets = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
  const socket = new WebSocket(
    targets.find(({ type, url }) => type === 'page' && url === pageUrl).webSocketDebuggerUrl,
  );
  await new Promise((resolve) => socket.once('open', resolve));
  const connection = new Connection((text) => socket.send(text));
  socket.on('message', (data) => connection.receive(String(data)));
  const framesOf = ({ frame, childFrames = [] }) => [frame.id, ...childFrames.flatMap(framesOf)];
  const controls = [];
  for (const frameId of framesOf((await connection.root.send('Page.getFrameTree')).frameTree)) {
    const { nodes } = await connection.root.send('Accessibility.getFullAXTree', { frameId });
    const byId = new Map(nodes.map((node) => [node.nodeId, node]));
    const visit = ({ role, name, ignored, childIds }) => {
      const aria = ARIA_ROLES[role?.value] ?? role?.value;
      if (!ignored && CONTROLS.has(aria)) controls.push(entry(aria, name?.value ?? ''));
      if (!COMPOSITE.test(role?.value)) for (const id of childIds) if (byId.has(id)) visit(byId.get(id));
    };
    visit(nodes[0]);
  }
  socket.close();
  return controls;
}

const ourControls = (snapshot) =>
  [...snapshot.matchAll(/^ *- (\w+)(?: ("(?:[^"\\]|\\.)*"))? \[ref=/gm)]
    .filter(([, role]) => CONTROLS.has(role))
    .map(([, role, name]) => entry(role, name ? JSON.parse(name) : ''));

/** One page for each GOV.UK component, with all of its published examples. */
function govukPages({ folder, modules, url }) {
  const components = join(modules, 'govuk-frontend/dist/govuk/components');
  const assets = '/modules/govuk-frontend/dist/govuk/govuk-frontend.min';
  mkdirSync(join(folder, 'govuk'));
  return readdirSync(components, { withFileTypes: true })
    .filter((item) => item.isDirectory())
    .map(({ name }) => {
      const { fixtures } = JSON.parse(readFileSync(join(components, name, 'fixtures.json'), 'utf8'));
      const examples = fixtures.filter(({ hidden }) => !hidden).map(({ html }) => html);
      const start = `<script type="module">import { initAll } from '${assets}.js'; initAll()</script>`;
      const head = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="${assets}.css">`;
      writeFileSync(
        join(folder, 'govuk', `${name}.html`),
        `${head}<body class="govuk-frontend-supported">${examples.join('')}${start}`,
      );
      return { url: `${url}/govuk/${name}.html` };
    });
}

function corpus(apps, docs) {
  const within = (folder, pattern) =>
    readdirSync(join('/usr/share/doc', folder), { recursive: true })
      .filter((path) => pattern.test(path))
      .map((path) => ({ url: `${docs}/usr/share/doc/${folder}/${path}` }));
  const clicks = (url, ...selectors) => ({
    url,
    steps: selectors.map((selector) => ['click', { selector }]),
  });
  const fields = [
    { selector: 'role=textbox[name=/User/]', value: LOGIN.username },
    { selector: '[type=password]', value: LOGIN.password },
  ];
  const signIn = [
    ['fill_form', { fields, submit: 'role=button[name=Login]' }],
    ['wait_for', { text: 'Flow 1' }],
  ];
  return {
    'Python documentation': within('python3.11/html', /^(index|search|library\/(stdtypes|re|index))\.html$/),
    'Bootstrap examples': within('libjs-bootstrap5/examples', /(?<!rtl)\/index\.html$/),
    'GOV.UK components': govukPages(apps),
    Applications: [
      clicks(`${apps.url}/react-admin.html`),
      clicks(`${apps.url}/react-admin.html#/posts/3`, 'role=button[name=Open]'),
      clicks(`${apps.url}/swagger.html`, 'text=Read a file', 'text=Try it out'),
      clicks(`${apps.url}/tinymce.html`, 'role=menuitem[name=Format]'),
      clicks(`${apps.url}/tinymce.html`, 'role=menuitem[name=Edit]', 'text=Find and replace'),
      { url: apps.nodeRed, steps: signIn },
    ],
  };
}

export default async function browserAgreement() {
  installDebianPackages();
  const [apps, docs] = [await startApps(), await serveFolder('/usr/share', '/usr/share')];
  const sandbox = createSandbox();
  const profile = join(sandbox.root, 'profile');
  sandbox.writeConfig({ browser: { profile_dir: profile, args: [OFFLINE, '--remote-debugging-port=0'] } });
  const total = { agreed: 0, chromium: 0, ours: 0 };
  const tell = (measure, { agreed, chromium, ours }) => {
    const share = agreed / Math.max(chromium, ours);
    const figures = { Chromium: chromium, handspan: ours, 'same role and name': agreed };
    report({
      measure,
      unit: 'controls',
      figures,
      target: '99%',
      result: `${(share * 100).toFixed(1)}%`,
      met: share >= 0.99,
    });
  };
  try {
    const agent = await sandbox.stdio();
    for (const [measure, pages] of Object.entries(corpus(apps, docs.url))) {
      const counts = { agreed: 0, chromium: 0, ours: 0 };
      for (const { url, steps = [] } of pages) {
        for (const [action, args] of [['navigate', { url }], ...steps])
          await agent.call('browser', action, args);
        const ours = ourControls((await agent.call('browser', 'snapshot', { max_chars: 50_000_000 })).text);
        const theirs = await chromiumsControls(
          profile,
          (await agent.call('browser', 'tabs_list')).json[0].url,
        );
        counts.ours += ours.length;
        counts.chromium += theirs.length;
        const missed = theirs.filter(
          (control) => !(ours.includes(control) && ours.splice(ours.indexOf(control), 1)),
        );
        counts.agreed += theirs.length - missed.length;
        if (missed.length + ours.length)
          console.error(`${url}\n  only Chromium: ${missed.join(', ')}\n  only ours: ${ours.join(', ')}`);
      }
      tell(`${measure}, ${pages.length} pages`, counts);
      for (const key of Object.keys(total)) total[key] += counts[key];
    }
    tell('All', total);
  } finally {
    await sandbox.dispose();
    await apps.stop();
    docs.close();
  }
}
