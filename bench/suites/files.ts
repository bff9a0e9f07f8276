// Reading, listing and searching beside two file servers, each of which must return the same entries.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox } from '../../test/support/sandbox.ts';
import { race, report, reportRatio } from '../harness.ts';
import { desktopCommander, serverFilesystem } from '../peers/shell/peers.ts';
import { reportUnderLoad } from '../peers/shell/under-load.ts';

const [COMMANDER, FILESYSTEM] = ['Desktop Commander', 'server-filesystem'];
const SOURCE = Array.from(
  { length: 100 },
  (_, line) => `export const value${line} = compute(${line});\n`,
).join('');

/** 10,000 files in one folder, and a tree of 5,000 sources of which every 50th holds the needle. */
function makeFiles(work) {
  const [small, flat, tree] = ['small.ts', 'flat', 'tree'].map((name) => join(work, name));
  writeFileSync(small, SOURCE);
  mkdirSync(flat);
  const names = Array.from({ length: 10_000 }, (_, index) => `file-${index}.txt`);
  for (const name of names) writeFileSync(join(flat, name), 'x');
  const needles = [];
  for (let index = 0; index < 5000; index++) {
    const folder = join(tree, `package${index % 20}`, `module${index % 250}`);
    const name = index % 50 === 0 ? `file-${index}.test.ts` : `file-${index}.ts`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), index % 50 === 0 ? `${SOURCE}needle();\n` : SOURCE);
    if (index % 50 === 0) needles.push(name);
  }
  return { small, flat, tree, names, needles };
}

const naming = (expected) => (text) =>
  assert.deepEqual([...new Set(text.match(/file-\d+[.\w]+/g))].sort(), expected.toSorted());

async function compare(measure, runs, verify, rounds = 21) {
  const contenders = Object.entries(runs).map(([name, run]) => [name, { run, verify }]);
  const { handspan, ...peers } = await race(Object.fromEntries(contenders), { rounds, warmups: 5 });
  if (COMMANDER in peers) reportRatio(measure, { handspan, [COMMANDER]: peers[COMMANDER] }, 2);
  if (FILESYSTEM in peers) {
    const behind = handspan - peers[FILESYSTEM];
    const figures = { handspan, [FILESYSTEM]: peers[FILESYSTEM] };
    report({ measure, figures, target: 'within 1 ms', result: `${behind.toFixed(2)} ms`, met: behind <= 1 });
  }
}

/** Its search runs in the background, and is polled without a pause. */
async function commanderSearch(commander, args) {
  const [, sessionId] = /session: (\S+)/.exec(
    await commander.call('start_search', { ...args, contextLines: 0 }),
  );
  for (;;) {
    const text = await commander.call('get_more_search_results', { sessionId, length: 1000 });
    if (text.includes('Status: COMPLETED')) return text;
  }
}

async function besidePeers() {
  const sandbox = createSandbox({ config: { max_chars: 2_000_000 } });
  const { small, flat, tree, names, needles } = makeFiles(sandbox.work);
  const [commander, filesystem] = await Promise.all([desktopCommander(sandbox), serverFilesystem(sandbox)]);
  try {
    const agent = await sandbox.stdio();
    const ours = (action, args) => async () => (await agent.call('files', action, args)).text;
    const readers = {
      [COMMANDER]: () => commander.call('read_file', { path: small }),
      [FILESYSTEM]: () => filesystem.call('read_text_file', { path: small }),
    };
    const hasSource = (text) => assert(text.includes(SOURCE.trim()) || text.includes(btoa(SOURCE)));
    for (const action of ['read_text', 'read']) {
      const runs = { handspan: ours(action, { path: small }), ...readers };
      await compare(`Read a 4 kB file (\`${action}\`)`, runs, hasSource, 301);
    }
    const listers = {
      [COMMANDER]: () => commander.call('list_directory', { path: flat, depth: 1 }),
      [FILESYSTEM]: () => filesystem.call('list_directory', { path: flat }),
    };
    const byName = { handspan: ours('list', { path: flat, names_only: true }), ...listers };
    await compare('List 10,000 files: names', byName, naming(names), 41);
    const described = ours('list', { path: flat });
    await compare('The same, ours with sizes and times', { handspan: described, ...listers }, naming(names));
    const withSizes = () => filesystem.call('list_directory_with_sizes', { path: flat });
    await compare(
      'List 10,000 files, both with sizes',
      { handspan: described, [FILESYSTEM]: withSizes },
      naming(names),
    );
    const inContents = {
      handspan: ours('search', { path: tree, pattern: 'needle' }),
      [COMMANDER]: () =>
        commanderSearch(commander, {
          path: tree,
          pattern: 'needle',
          searchType: 'content',
          ignoreCase: false,
        }),
    };
    await compare('Search 5,000 files by content', inContents, naming(needles));
    const inNames = {
      handspan: ours('list', { path: tree, pattern: '*.test.ts', recursive: true }),
      [COMMANDER]: () =>
        commanderSearch(commander, { path: tree, pattern: '*.test.ts', earlyTermination: false }),
      [FILESYSTEM]: () => filesystem.call('search_files', { path: tree, pattern: '**/*.test.ts' }),
    };
    await compare('Search 5,000 files by name', inNames, naming(needles), 11);
  } finally {
    await Promise.all([commander.close(), filesystem.close()]);
    await sandbox.dispose();
  }
}

export default async function files() {
  await besidePeers();
  await reportUnderLoad('Copy a 2 GB file', {
    prepare({ work }) {
      const block = randomBytes(20_000_000);
      for (let count = 0; count < 100; count++) appendFileSync(join(work, 'big'), block);
    },
    async job(agent, { work }) {
      await agent.call('files', 'copy', { src: 'big', dst: 'twin' });
      return () => execFileSync('cmp', ['big', 'twin'], { cwd: work });
    },
  });
}
