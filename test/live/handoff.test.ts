import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useLive } from './rig.ts';

const rig = useLive();

/** All that an agent can ask about the tab, short of running a script in it. */
async function everythingShown() {
  const asks = ['snapshot', 'console', 'network', 'tabs_list', 'get_html'];
  const texts = await Promise.all(asks.map(async (action) => (await rig.call(action)).text));
  for (const [, id] of texts[2].matchAll(/^(\d+)\. /gm)) texts.push((await rig.call('network', { id })).text);
  return texts.join('\n');
}

/** Every file of handspan's own, and all that the console lists. */
async function everythingKept() {
  const state = join(rig.sandbox.home, 'state');
  const files = readdirSync(state, { withFileTypes: true }).filter((entry) => entry.isFile());
  const listed = await Promise.all(['history', 'pageEvents'].map((method) => rig.console.ask(method)));
  return files.map(({ name }) => readFileSync(join(state, name), 'latin1')).join() + JSON.stringify(listed);
}

const WIDE = '<style>input { display:block;width:100%;height:30vh }</style>';

test('an agent meets a login, hands over, and continues signed in, and the password is nowhere', async () => {
  const password = 'tr0ub4dor&3 horse';
  const { site, person, agent } = rig;
  // The field's name gives nothing away, and the page is careless with its value.
  const login = `<!doctype html>${WIDE}<body style="background:yellow"><form method="post"><input name="p" type="password"
    oninput="console.error('typed', value); fetch('/check?v=' + btoa(value))"></form>`;
  const url = site.add((response, { method, body, headers }) => {
    if (method === 'POST' && new URLSearchParams(body).get('p') === password)
      response.writeHead(303, { 'set-cookie': 'session=ada', location: url }).end();
    else response.end(headers.cookie ? '<body style="background:lime"><h1>Welcome, Ada</h1>' : login);
  });
  expect((await rig.call('navigate', { url })).text).toContain('type=password');
  const handoff = agent.call('human', 'handoff', { message: 'Please sign in.' });
  await expect.poll(() => rig.console.latest.state.waiting).toHaveLength(1);

  await person.sees('yellow');
  await person.takeOver();
  await person.click(0.5, 0.15);
  await person.page.keyboard.type(`${password}\n`);
  await person.sees('lime');
  expect(await rig.fail('snapshot')).toMatchObject({ code: 'human_in_control' });
  await person.handBack();

  expect((await handoff).json.status).toBe('handed back');
  const seen = (await handoff).text + (await everythingShown()) + (await everythingKept());
  expect(seen).toContain('Welcome, Ada');
  for (const trace of ['tr0ub4dor', btoa('tr0ub4')]) expect(seen).not.toContain(trace);
  expect((await rig.call('navigate', { url })).text).toContain('Welcome, Ada');
});

test('what the person leaves in fields stays hidden, also when the agent then sends it', async () => {
  const { site, person } = rig;
  const frame = site.add(
    `${WIDE}<input aria-label="Card" oninput="setAttribute('value', value); if (value.length > 10) style.background = 'lime'">`,
    {
      host: 'bank.test',
    },
  );
  const done = site.add(
    '<p>Accepted</p><img src="/favicon.ico"><script>console.error(location.search)</script>',
  );
  await rig.open(`${WIDE}<body style="background:blue"><form action="${done}"><input name="c" aria-label="Code"
    oninput="console.log(btoa(value))"><iframe src="${frame}" style="width:100%;height:40vh"></iframe><button>Send</button></form>`);
  await person.sees('blue');
  await person.takeOver();
  await person.click(0.5, 0.15);
  await person.page.keyboard.type('code-271828');
  await person.click(0.5, 0.4);
  await person.page.keyboard.type('card-314159');
  await person.sees('lime', 0.5, 0.4);
  await person.handBack();

  const before = await everythingShown();
  expect(before).toMatch(/textbox "Code".*\[edited by the person\]/);
  expect(before).toMatch(/textbox "Card".*\[edited by the person\]/);
  const sent = (await rig.call('click', { selector: 'button' })).text;
  expect(sent).toContain('Accepted');
  expect(site.requests.some(({ query }) => query.get('c') === 'code-271828')).toBe(true);
  const seen = before + sent + (await everythingShown()) + (await everythingKept());
  for (const trace of ['271828', '314159', btoa('code-2')]) expect(seen).not.toContain(trace);
});

test('the query of an address that the person went to stays hidden', async () => {
  const { site, person } = rig;
  await person.takeOver();
  await person.go(
    `${site.add(`<body style="background:red"><button onclick="fetch('/more')">More</button>`)}?key=161803`,
  );
  await person.sees('red');
  await person.handBack();
  const seen = (await rig.call('click', { selector: 'button' })).text + (await everythingShown());
  expect(seen).toContain('/more');
  expect(seen + (await everythingKept())).not.toContain('161803');
});
