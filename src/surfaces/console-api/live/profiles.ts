import { existsSync, readdirSync } from 'node:fs';
import { browserService } from '../../../actions/browser/service.ts';
import { profileName } from '../../../core/settings/browser.ts';
import { profileFolder } from '../../../drivers/browser/profiles.ts';
import type { ConsoleSession } from '../console.ts';
import type { Profile } from '../messages.ts';

/** The browser profiles on disk: the owner's, then those of each user that a token names. */
export function listProfiles({ host, config }: ConsoleSession): Profile[] {
  const users = new Set([undefined, ...host.tokens.list().map(({ user }) => user ?? undefined)]);
  const browsers = host.running(browserService);
  const settings = config().browser;
  return [...users].flatMap((user) => {
    const folderOf = (name: string) => profileFolder(host.folders, settings, { name, user, agent: '' });
    const parent = folderOf('.');
    const names = existsSync(parent)
      ? readdirSync(parent).filter((name) => profileName.safeParse(name).success)
      : [];
    return [...new Set(['default', ...names])]
      .map((name) => ({ name, user: user ?? null, folder: folderOf(name) }))
      .filter(({ folder }) => existsSync(folder))
      .map((profile) => ({ ...profile, open: browsers?.isRunning(profile.folder) ?? false }));
  });
}
