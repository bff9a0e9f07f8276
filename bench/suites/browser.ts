import assert from 'node:assert/strict';
import sharp from 'sharp';
import { startSite } from '../../test/browser/site.ts';
import { forEach, withContenders } from '../browser/contenders.ts';
import { addShop, editCustomer } from '../browser/shop.ts';
import { race, report, reportRatio } from '../harness.ts';

const NAMES = ['First', 'Last', 'Street', 'City', 'Phone'];
const FORM = `<title>Form</title><h1>Contact</h1>
  ${NAMES.map((name) => `<p><label>${name} <input></label></p>`).join('')}
  <button onclick="count.textContent = 'Count ' + ++clicks + '.'">Add</button><p id="count"></p><script>clicks = 0</script>`;

async function wholeTask(tools, site) {
  const shop = addShop(site);
  const costs = {};
  const figures = await race(
    forEach(tools, (tool, name) => ({
      prepare: () => Object.assign(tool.meter, { calls: 0, chars: 0 }),
      run: (round) => editCustomer(tool, shop, 50 + round, name),
      verify(_, round) {
        assert.equal(shop.customers[50 + round].city, name);
        costs[name] = { ...tool.meter };
      },
    })),
    { rounds: 9, warmups: 1 },
  );
  reportRatio('Log in, search, open, edit, save', figures, 2);
  const [calls, chars] = ['calls', 'chars'].map((unit) => forEach(costs, (cost) => cost[unit]));
  report({ measure: 'Its calls', unit: 'calls', figures: calls, target: '5', met: calls.handspan <= 5 });
  const share = chars.handspan / Math.min(...Object.values(chars).slice(1));
  report({
    measure: 'Its text',
    unit: 'chars',
    figures: chars,
    target: 'at most 0.67',
    result: share.toFixed(2),
    met: share <= 2 / 3,
  });
}

async function singleSteps(tools, site) {
  const url = site.add(FORM);
  const pages = {};
  const measure = async (title, times, contender) =>
    reportRatio(title, await race(forEach(tools, contender), { rounds: 15 }), times);
  await measure('Navigate', 1, (tool, name) => ({
    run: (round) => tool.go(`${url}?${new URLSearchParams({ name, round })}`),
    verify: (_, round) =>
      assert(site.requests.some(({ query }) => `${query}` === `${new URLSearchParams({ name, round })}`)),
  }));
  await measure('Small snapshot', 1, (tool, name) => ({
    run: () => tool.snapshot(),
    verify(page) {
      assert.match(page, /Phone/);
      pages[name] = page;
    },
  }));
  await measure('Click to seen effect', 2, (tool, name) => ({
    run: (round) => tool.step(pages[name], {}, 'Add', `Count ${round + 1}.`, true),
    verify: (page, round) => assert(page.includes(`Count ${round + 1}.`)),
  }));
  const valuesOf = (round) => Object.fromEntries(NAMES.map((name) => [name, `${name} value ${round}`]));
  await measure('Fill five fields', 1, (tool, name) => ({
    run: (round) => tool.fill(pages[name], valuesOf(round)),
    async verify(_, round) {
      const page = await tool.snapshot();
      for (const value of Object.values(valuesOf(round))) assert(page.includes(value));
    },
  }));
  await measure('Screenshot', 1, (tool) => ({
    run: () => tool.screenshot(),
    async verify(data) {
      const { format, width, height } = await sharp(Buffer.from(data, 'base64')).metadata();
      assert.deepEqual([format, width, height], ['jpeg', 1280, 720]);
    },
  }));
}

export default async function browser() {
  const site = await startSite();
  await withContenders(async (tools) => {
    await wholeTask(tools, site);
    await singleSteps(tools, site);
  }).finally(site.close);
}
