import { fileURLToPath } from 'node:url';

const COMMANDS = {
  xfwm4: ['xfwm4', '--compositor=on', '--vblank=off', '--sm-client-disable'],
  metacity: ['metacity', '--compositor=xrender', '--sm-disable'],
  mutter: ['mutter', '--x11', '--sm-disable'],
  i3: ['i3', '-c', fileURLToPath(new URL('i3.config', import.meta.url))],
};

const ANNOUNCE =
  '(until xprop -root _NET_SUPPORTING_WM_CHECK | grep -q "#"; do sleep 0.05; done; echo managing) & exec "$@"';

/** The window manager that the tests run under. run.sh names the others. */
export const MANAGER = process.env.TEST_WINDOW_MANAGER ?? 'openbox';

/** It decides where windows go, never minimizes one, and opens none over a full-screen one. */
export const IS_TILING = MANAGER === 'i3';

export const managerCommand =
  MANAGER === 'openbox' ? undefined : ['sh', '-c', ANNOUNCE, 'sh', ...COMMANDS[MANAGER]];
