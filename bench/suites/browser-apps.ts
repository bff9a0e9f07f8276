// A real task in each application, with only refs that earlier results have shown.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE, refOf } from '../../test/browser/site.ts';
import { createSandbox } from '../../test/support/sandbox.ts';
import { LOGIN, startApps } from '../browser/apps.ts';
import { report } from '../harness.ts';

/** An agent that remembers what it has been shown, newest first. */
function reader(agent) {
  const results = [];
  const self = {
    results,
    ref: (words) => refOf({ text: results.join('\n') }, words),
    async do(action, args = {}) {
      results.unshift((await agent.call('browser', action, args)).text);
      return results[0];
    },
    click: (words, args = {}) => self.do('click', { ref: self.ref(words), ...args }),
    fill: (values, submit = undefined) =>
      self.do('fill_form', {
        fields: Object.entries(values).map(([words, value]) => ({ ref: self.ref(words), value })),
        submit: submit && self.ref(submit),
      }),
    /** To check the outcome. It is no part of the task. */
    peek: async (expression) => (await agent.call('browser', 'eval_js', { expression })).json,
  };
  return self;
}

const TASKS = {
  async 'react-admin (Material UI): find a post, change its author, topic, date and state'(b, { url }) {
    await b.do('navigate', { url: `${url}/react-admin.html` });
    await b.fill({ 'textbox "Search"': '42' });
    await b.click('| Post 42 |');
    await b.fill({ 'combobox "Author"': 'Cy' });
    await b.click('option "Cy"');
    await b.click('combobox "Topic"');
    await b.click('option "Sport"');
    assert.match(
      await b.fill({ 'switch "Published"': true, '"Date"': '2031-03-09' }, 'button "Save"'),
      /updated/,
    );
    const { data } = await b.peek('data.getOne("posts", { id: 42 })');
    assert.deepEqual(
      [data.author_id, data.topic, data.published, data.date],
      [3, 'Sport', true, '2031-03-09'],
    );
  },

  async 'Swagger UI (React): try an operation and read its response'(b, { url }) {
    await b.do('navigate', { url: `${url}/swagger.html` });
    await b.click('Read a file');
    await b.click('"Try it out"');
    assert.match(await b.fill({ 'textbox "name"': 'note.txt' }, '"Execute"'), /The key is under the mat/);
  },

  async 'TinyMCE: write, embolden and link a text'(b, { url }) {
    await b.do('navigate', { url: `${url}/tinymce.html` });
    await b.fill({ Draft: 'Quarterly report' });
    await b.do('press_key', { key: 'Control+a' });
    await b.click('button "Bold"');
    await b.click('menuitem "Insert"');
    await b.click('menuitem "Link');
    await b.fill({ '"URL"': 'https://example.com/' }, 'button "Save"');
    const html = await b.peek('tinymce.activeEditor.getContent()');
    assert.equal(html, '<p><a href="https://example.com/"><strong>Quarterly report</strong></a></p>');
  },

  async 'Node-RED, with Monaco: log in, place and wire two nodes, write code, deploy'(
    b,
    { nodeRed, folder },
  ) {
    const code = 'if (msg) {\n  msg.payload = "hi";\n}\nreturn msg;';
    await b.do('navigate', { url: nodeRed });
    await b.fill({ Username: LOGIN.username, Password: LOGIN.password }, 'button "Login"');
    await b.do('wait_for', { text: 'Flow 1' });
    await b.do('drag', { ref: b.ref('"inject"'), to_x: 300, to_y: 150 });
    const output = b.ref('red-ui-flow-port');
    // The first match is the heading of the group.
    const [, palette] = (await b.do('find', { text: 'function' })).match(/(?<="function" \[ref=)e\d+/g);
    await b.do('drag', { ref: palette, to_x: 600, to_y: 150 });
    const [node, input] = [
      b.ref('red-ui-flow-node]'),
      b.results[0].match(/e\d+(?=.*red-ui-flow-port)/g).at(0),
    ];
    await b.do('drag', { ref: output, to: input });
    await b.do('click', { ref: node, click_count: 2 });
    await b.do('wait_for', { text: 'Editor content' });
    await b.fill({ 'Editor content': code }, 'button "Done"');
    assert.match(await b.click('"Deploy"'), /Successfully deployed/);
    const [, inject, written] = JSON.parse(readFileSync(join(folder, 'flows.json'), 'utf8'));
    assert.deepEqual([inject.wires, written.func], [[[written.id]], code]);
  },
};

export default async function browserApps() {
  const apps = await startApps();
  const sandbox = createSandbox({ config: { browser: { args: [OFFLINE] } } });
  try {
    const agent = await sandbox.stdio();
    for (const [measure, task] of Object.entries(TASKS)) {
      const b = reader(agent);
      const start = performance.now();
      await task(b, apps);
      const result = `${b.results.length} calls, ${b.results.join('').length} characters`;
      report({
        measure,
        figures: { handspan: performance.now() - start },
        target: 'done',
        result,
        met: true,
      });
    }
  } finally {
    await sandbox.dispose();
    await apps.stop();
  }
}
