import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { lineOf, useDesk } from '../desk.ts';

const desk = useDesk();

/** Opens a sheet of prices in a fresh profile, and returns a way to read its cells from the saved file. */
async function openSheet(name) {
  const path = join(desk.sandbox.work, `${name}.fods`);
  copyFileSync(new URL('prices.fods', import.meta.url), path);
  const profile = `-env:UserInstallation=file://${join(desk.sandbox.root, name)}`;
  await desk.launch('soffice', profile, '--nologo', '--norestore', path);
  await desk.call('wait', { title: `${name}.fods`, element_name: 'B1', timeout: 40 });
  await desk.call('position_window', { title: `${name}.fods`, state: 'maximized' });
  return () =>
    Array.from(readFileSync(path, 'utf8').matchAll(/<text:p>(.*?)<\/text:p>/g), ([, text]) => text).slice(-4);
}

it('sums a row by pixels', async () => {
  const saved = await openSheet('pixels');
  await desk.call('screenshot');
  await desk.call('mouse_click', { x: 165, y: 127 });
  await desk.call('type_text', { text: '=SUM(A1:B1)\tΣ für 漢\n' });
  await desk.call('mouse_click', { x: 71, y: 42 });
  await expect.poll(saved).toEqual(['12', '30', '42', 'Σ für 漢']);
});

it('multiplies by elements', async () => {
  const saved = await openSheet('elements');
  const cells = async () => (await desk.call('list_elements', { control_type: 'cell' })).text;
  await desk.call('click_element', { element_name: 'C1' });
  await desk.call('type_text', { text: '=A1*B1\t=C1/2\n' });
  const { ref, line } = lineOf(await cells(), 'cell "C1"');
  expect(line).toMatch(/: "360"$/);
  await desk.call('click_element', { ref });
  expect(lineOf(await cells(), 'cell "C1"')).toMatchObject({
    ref,
    line: expect.stringContaining('[focused]'),
  });
  await desk.call('click_element', { element_name: 'File' });
  await desk.call('click_element', { element_name: 'Save', control_type: 'MenuItem' });
  await expect.poll(saved).toEqual(['12', '30', '360', '180']);
});
