// Runs after the host has crashed: see input-guard.ts.
import type { Environment } from '../../../core/caller.ts';
import { Connection } from './connection.ts';
import type { KeyboardLoan } from './input-guard.ts';
import { lockModifiers, readKeymap, writeKeymap } from './keymap.ts';
import { BUTTON_RELEASE, KEY_RELEASE } from './xtest.ts';

const x = await Connection.open(process.env as Environment);
const xtest = await x.extension('xtest');
const keymap = await readKeymap(x);

// The server ignores the release of anything that XTEST did not press, so the person's own keys stay down.
for (const { keycode } of keymap.keys) xtest.FakeInput(KEY_RELEASE, keycode, 0, 0, 0, 0);
for (const button of [1, 2, 3]) xtest.FakeInput(BUTTON_RELEASE, button, 0, 0, 0, 0);

if (process.argv[2]) {
  const { keys, lockedMods }: KeyboardLoan = JSON.parse(process.argv[2]);
  await writeKeymap(x, keymap, keys);
  await lockModifiers(x, lockedMods);
}
await x.sync();
x.close();
