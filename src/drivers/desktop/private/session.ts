import { randomBytes, randomInt } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../../core/caller.ts';
import { ActionError, messageOf } from '../../../core/errors.ts';
import { displaySocket, PRIVATE_DESKTOP_NAME } from '../../graphical-session.ts';
import { ACCESSIBILITY_VARIABLES } from '../atspi/variables.ts';
import { authorityFile } from '../x11/xauthority.ts';
import { type Daemon, startDaemon } from './daemon.ts';
import { requirePrograms } from './packages.ts';

const START_MS = 30_000;
const OPENBOX = ['openbox', '--sm-disable', '--startup', 'echo managing'];

/** The bus hands its environment to the services it starts for any caller, so it gets no more than this. */
const INHERITED = ['PATH', 'HOME', 'USER', 'LOGNAME', 'LANG', 'LC_ALL', 'XDG_DATA_DIRS', 'XDG_CONFIG_DIRS'];

export interface SessionOptions {
  width: number;
  height: number;
  env: Environment;
  /** Default: a free one. */
  display?: string;
  depth?: number;
  /** A window manager's command line. It prints `managing` once it is. */
  manager?: string[];
}

export interface Session {
  /** To lay over the environment of a program that should appear here. */
  variables: Environment;
  /** The X server, the bus and the window manager. */
  daemons: readonly Daemon[];
  /** False once any of them has ended, which ends the others. */
  isRunning(): boolean;
  stop(): Promise<void>;
}

/** High, because real sessions and `xvfb-run` count up from 0 and 99. */
function freeDisplay(): string {
  const display = `:${randomInt(1000, 50_000)}`;
  return existsSync(displaySocket(display) ?? '') ? freeDisplay() : display;
}

/** Starts Xvfb (with a cookie, without TCP), a session bus that starts accessibility on demand, and openbox. */
export async function startSession(options: SessionOptions): Promise<Session> {
  const { width, height, env, display = freeDisplay(), depth = 24, manager = OPENBOX } = options;
  requirePrograms(env.PATH);
  // Not in the data folder, whose path may be too long for a socket.
  const folder = await mkdtemp(join(tmpdir(), 'handspan-desktop-'));
  const variables = {
    DISPLAY: display,
    XAUTHORITY: join(folder, 'Xauthority'),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, 'bus')}`,
    XDG_RUNTIME_DIR: folder,
    XDG_SESSION_TYPE: 'x11',
    XDG_CURRENT_DESKTOP: PRIVATE_DESKTOP_NAME,
    // The caller may come from a Wayland session, which toolkits would prefer.
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    ...ACCESSIBILITY_VARIABLES,
  };
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.includes(name)));
  // Nothing that the bus starts may change the user's own settings.
  const daemonEnv = { ...inherited, ...variables, GSETTINGS_BACKEND: 'memory' };
  const daemons: Daemon[] = [];
  let running = true;

  async function stop(): Promise<void> {
    running = false;
    await Promise.all(daemons.map((daemon) => daemon.stop()));
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  function start(command: string[], readyText: string): Promise<void> {
    const daemon = startDaemon(command, readyText, daemonEnv, folder);
    daemons.push(daemon);
    daemon.ended.then(stop).catch(() => {});
    return daemon.ready;
  }

  async function startAll(): Promise<void> {
    await writeFile(variables.XAUTHORITY, authorityFile(randomBytes(16)), { mode: 0o600 });
    const screen = ['-screen', '0', `${width}x${height}x${depth}`, '-dpi', '96', '-s', '0', '-noreset'];
    const access = ['-auth', variables.XAUTHORITY, '-nolisten', 'tcp'];
    const bus = variables.DBUS_SESSION_BUS_ADDRESS;
    await Promise.all([
      start(['Xvfb', display, ...screen, ...access, '-displayfd', '1'], '\n'),
      start(['dbus-daemon', '--session', `--address=${bus}`, '--print-address'], '\n'),
    ]);
    await start(manager, 'managing');
  }

  try {
    const late = sleep(START_MS, new Error(`It was not ready after ${START_MS / 1000} s.`), { ref: false });
    const failure = await Promise.race([startAll(), late]);
    if (failure) throw failure;
  } catch (cause) {
    await stop();
    throw new ActionError('private_desktop_failed', {
      message: `The private desktop did not start: ${messageOf(cause)}`,
      next: 'Run `handspan doctor` on that machine.',
      cause,
    });
  }
  return { variables, daemons, isRunning: () => running, stop };
}
