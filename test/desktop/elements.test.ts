import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeEach, expect, it } from 'vitest';
import { FORM, lineOf, useDesk } from './desk.ts';
import { IS_TILING } from './managers/commands.ts';

const desk = useDesk();
const tree = async (args = {}) => (await desk.call('list_elements', args)).text;
const textOf = async (element_name) => (await desk.call('get_element_text', { element_name })).text;
const setText = (target, text) => desk.call('set_element_text', { ...target, text, screenshot: false });
let form;

beforeEach(async () => {
  form = await desk.launch('gtk-builder-tool', ...FORM);
});

it("lists remote-claws's keys as JSON, then the tree with refs and bounds", async () => {
  const { json, content } = await desk.call('list_elements', {
    window_title: 'order',
    control_type: 'Button',
  });
  expect(json).toEqual([{ name: 'Pay', control_type: 'Button', automation_id: '' }]);
  expect(content[1].text).toMatch(/^- button "Pay" \[disabled\] \[ref=e\d+\] \[box=\d+,\d+,\d+,\d+\]$/m);
  expect((await desk.call('list_elements', { window_title: 'order', format: 'tree' })).content).toHaveLength(
    1,
  );
  const full = await desk.call('list_elements', { format: 'json', control_type: 'textbox' });
  expect(full.json[2]).toMatchObject({
    name: 'Invoice',
    value: 'INV-7',
    states: ['readonly'],
    ref: expect.any(String),
  });
});

it('pages within the bound, and says what is left', async () => {
  await desk.launch('galculator');
  const all = (await desk.call('list_elements', { format: 'json' })).json.map(({ ref }) => ref);
  const paged = [];
  for (let more = true; more; ) {
    const page = await desk.call('list_elements', { format: 'json', max_chars: 1500, offset: paged.length });
    expect(page.text.length).toBeLessThanOrEqual(1500);
    paged.push(...page.json.map(({ ref }) => ref));
    more = page.text.includes(`pass offset ${paged.length}`);
  }
  expect(paged).toEqual(all);
  expect(await tree({ max_depth: 1 })).toContain('5 lie deeper');
});

it('sets a field by its label and reads it back', async () => {
  await setText({ element_name: 'Name' }, 'Zoë 漢😀');
  expect(await textOf('Name')).toContain('Zoë 漢😀');
  await setText({ element_name: 'Name' }, '');
  expect(await textOf('Name')).toBe('The element has no text.');
  await setText({ ref: lineOf(await tree(), 'slider').ref }, '42');
  expect(lineOf(await tree(), 'slider').line).toMatch(/: "42"$/);
});

it('never shows or logs a password', async () => {
  await setText({ element_name: 'Password' }, 'hunter2');
  expect(lineOf(await tree(), 'textbox "Password"').line).toMatch(
    /\[password\] \[filled\] \[ref=e\d+\] \[box=[\d,]+\]$/,
  );
  expect(await textOf('Password')).toContain('(password, filled)');
  expect((await desk.sandbox.cli(['log', '--json'])).stdout).not.toContain('hunter2');
});

it('reports no success for what did not happen', async () => {
  const refusal = (element_name, text) => desk.fail('set_element_text', { element_name, text });
  expect(await refusal('Invoice', 'x')).toMatchObject({ code: 'element_readonly', changed: false });
  expect(await refusal('Code', 'too long')).toMatchObject({
    code: 'text_not_set',
    changed: true,
    now: 'too',
  });
  expect(await refusal('Gift wrap', 'x')).toMatchObject({ code: 'text_not_set', changed: false });
  expect(await desk.fail('click_element', { element_name: 'Pay' })).toMatchObject({
    code: 'element_disabled',
  });
  expect(await desk.fail('click_element', { element_name: 'gift' })).toMatchObject({
    error: 'Element not found: gift',
    window: 'Order form',
    similar: [{ name: 'Gift wrap', control_type: 'CheckBox' }],
  });
  expect(await desk.fail('click_element', { control_type: 'Edit' })).toMatchObject({
    code: 'ambiguous_element',
  });
  expect(await tree({ control_type: 'Hyperlink' })).toContain('No such element');
  expect(await textOf('Invoice')).toContain('INV-7');
});

it('keeps a ref while its window moves or is minimized, and not after it closes', async () => {
  const { ref } = lineOf(await tree(), 'checkbox');
  await desk.call('position_window', { x: 100, y: 100, state: IS_TILING ? 'normal' : 'minimized' });
  expect((await desk.call('click_element', { ref })).content[0].text).toBe('Clicked element: Gift wrap');
  expect(lineOf(await tree(), 'checkbox "Gift wrap" [checked]').ref).toBe(ref);

  process.kill(form.pid);
  await desk.call('wait', { title: 'Order form', state: 'gone', screenshot: false });
  await desk.launch('gtk-builder-tool', ...FORM);
  await tree();
  expect(await desk.fail('click_element', { ref })).toMatchObject({ code: 'stale_ref' });
});

it('picks from a drop-down, and does not click through it', async () => {
  await desk.call('click_element', { element_name: 'Small' });
  expect(await desk.fail('click_element', { element_name: 'Gift wrap' })).toMatchObject({
    code: 'menu_open',
  });
  await desk.call('click_element', { element_name: 'Large' });
  expect(await tree()).toContain('combobox "Large"');
  expect(await tree()).not.toContain('[checked]');
});

it('works GTK 4, without giving away a masked entry', async () => {
  await desk.launch('gtk4-builder-tool', 'preview', fileURLToPath(new URL('gtk4-form.ui', import.meta.url)));
  await desk.call('click_element', { element_name: 'Remember me' });
  expect(await tree()).toContain('checkbox "Remember me" [checked]');
  expect(await tree()).not.toContain('hunter2');
  const { ref } = lineOf(await tree(), 'textbox');
  expect((await desk.call('get_element_text', { ref })).text).toContain('(concealed, filled)');
});

it('reaches the rows in view of a very long list', async () => {
  const folder = join(desk.sandbox.work, 'many');
  mkdirSync(folder);
  for (let index = 1000; index < 3000; index++) writeFileSync(join(folder, `${index}.txt`), 'text');
  await desk.launch('mousepad', join(folder, '1000.txt'));
  await desk.call('press_key', { keys: 'ctrl+o' });
  await desk.call('wait', { title: 'Open File', element_name: '1003.txt' });
  await desk.call('click_element', { element_name: '1003.txt', clicks: 2 });
  await desk.call('wait', { title: '1003.txt' });
  expect(await tree()).toContain('tab "1003.txt" [selected]');
});

it('says when a window has no elements', async () => {
  await desk.launch('xterm');
  expect(await desk.fail('list_elements')).toMatchObject({ code: 'no_elements' });
});
