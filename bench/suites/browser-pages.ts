import assert from 'node:assert/strict';
import { startSite } from '../../test/browser/site.ts';
import { forEach, withContenders } from '../browser/contenders.ts';
import { installDebianPackages, PYTHON_DOCS, serveFolder } from '../browser/static-files.ts';
import { race, report, reportRatio } from '../harness.ts';

const row = (n) =>
  `<tr><td>${n}<td><a href="/item/${n}">Item ${n}</a><td>Owner ${n % 97}<td>${n * 7}.50<td><button>Edit</button>`;

const table = (
  rows,
) => `<title>Items</title><button onclick="out.textContent = 'Count ' + ++clicks + '.'">Add</button>
  <p id="out">None</p><script>clicks = 0</script>
  <table><tr><th>Id<th>Name<th>Owner<th>Price<th>Action${Array.from({ length: rows }, (_, n) => row(n)).join('')}</table>`;

/** The first read of a page that was loaded without being read, so nothing has been worked out ahead. */
const firstSnapshot = (tools, url, lastWords) =>
  race(
    forEach(tools, (tool) => ({
      prepare: (round) => tool.go(`${url}?${round}`),
      run: () => tool.snapshot(),
      verify: (page) => assert(page.includes(lastWords)),
    })),
    { rounds: 5, warmups: 0 },
  );

export default async function browserPages() {
  installDebianPackages();
  const [site, docs] = [await startSite(), await serveFolder(PYTHON_DOCS)];
  await withContenders(async (tools) => {
    const url = site.add(table(2000));
    reportRatio('Whole snapshot, 2,000 rows', await firstSnapshot(tools, url, 'Item 1999'), 5);
    const stdtypes = await firstSnapshot(
      tools,
      `${docs.url}/library/stdtypes.html`,
      'To format only a tuple',
    );
    reportRatio("Whole snapshot, Python's stdtypes.html", stdtypes, 5);

    const { handspan } = tools;
    const page = await handspan.open(url);
    const click = { run: (round) => handspan.step(page, {}, 'Add', `Count ${round + 1}.`), verify() {} };
    report({
      measure: 'Click to seen effect, 2,000 rows',
      figures: await race({ handspan: click }, { rounds: 7 }),
    });
    const tenfold = await firstSnapshot({ handspan }, site.add(table(20_000)), 'Item 19999');
    report({ measure: 'Whole snapshot, 20,000 rows', figures: tenfold });
  }).finally(() => {
    site.close();
    docs.close();
  });
}
