import which from 'which';
import { ActionError } from '../../../core/errors.ts';

const PROGRAMS = ['Xvfb', 'openbox', 'dbus-daemon'];

const INSTALL_COMMANDS = {
  'apt-get': 'apt-get install xvfb openbox dbus at-spi2-core fonts-dejavu-core',
  dnf: 'dnf install xorg-x11-server-Xvfb openbox dbus-daemon at-spi2-core dejavu-sans-fonts',
  pacman: 'pacman -S xorg-server-xvfb openbox dbus at-spi2-core ttf-dejavu',
  zypper: 'zypper install xorg-x11-server-Xvfb openbox dbus-1 at-spi2-core dejavu-fonts',
  apk: 'apk add xvfb openbox dbus at-spi2-core font-dejavu',
};

/** Throws, with the one command that installs them, unless a private desktop's programs are on this PATH. */
export function requirePrograms(path: string | undefined): void {
  const has = (program: string) => which.sync(program, { path, nothrow: true }) !== null;
  const missing = PROGRAMS.filter((program) => !has(program));
  if (missing.length === 0) return;
  const command = Object.entries(INSTALL_COMMANDS).find(([manager]) => has(manager))?.[1];
  throw new ActionError('packages_missing', {
    message: `A private desktop cannot start without ${missing.join(', ')}.`,
    next: `Run: sudo ${command ?? INSTALL_COMMANDS['apt-get']}`,
  });
}
