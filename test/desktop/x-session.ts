import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSession } from '../../src/drivers/desktop/private/session.ts';
import { managerCommand } from './managers/commands.ts';

/**
 * Xvfb, a window manager, D-Bus and accessibility, standing in for a person's own session.
 * Give `env` to `createSandbox`. `stop` also ends every program that `start` started.
 */
export async function startXSession({ width = 1920, height = 1080, ...options } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'handspan-x-'));
  // Where a keyring is installed, the session's bus would start it and a browser would wait for its password.
  const services = join(home, '.local/share/dbus-1/services');
  mkdirSync(services, { recursive: true });
  writeFileSync(
    join(services, 'org.freedesktop.secrets.service'),
    '[D-BUS Service]\nName=org.freedesktop.secrets\nExec=/bin/false\n',
  );
  const base = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
  const session = await startSession({ width, height, env: base, manager: managerCommand, ...options });
  // With settings in memory, no application remembers an earlier test.
  const env = { ...session.variables, GSETTINGS_BACKEND: 'memory' };
  const stops = [];

  /** Starts a program in the session. */
  function start(command, args = [], more = {}) {
    const child = spawn(command, args, {
      cwd: home,
      env: { ...base, ...env, ...more },
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const exited = once(child, 'exit');
    async function stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await exited;
    }
    stops.push(stop);
    return Object.assign(child, { exited, stop });
  }

  return {
    env,
    home,
    serverPid: session.daemons[0].pid,
    start,

    /** Runs a program in the session to its end, and returns what it printed. */
    async run(command, ...args) {
      const child = start(command, args);
      const [chunks, [code]] = await Promise.all([child.stdout.toArray(), child.exited]);
      if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${code}`);
      return Buffer.concat(chunks).toString();
    },

    async stop() {
      await Promise.all(stops.map((stop) => stop()));
      await session.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
