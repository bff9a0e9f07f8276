import type { Command } from 'commander';
import type { Environment } from '../../core/caller.ts';
import { ActionError } from '../../core/errors.ts';
import type { Folders } from '../../core/service.ts';
import { type BrowserSettings, profileName } from '../../core/settings/browser.ts';
import { withoutApiKey } from '../../host/api-key.ts';
import { loadConfig } from '../../host/config.ts';
import { askOnce, findHost, reachHost } from '../control/client.ts';
import { operatorFolders } from './operator-only.ts';
import { print } from './terminal.ts';

interface Options {
  attach?: boolean;
  detach?: boolean;
  profile?: string;
  user?: string;
}

const env = process.env as Environment;

const driver = () => import('../../drivers/browser/by-hand.ts');

async function release(folders: Folders, folder: string): Promise<void> {
  const host = await findHost(folders);
  if (host) await askOnce(host, 'releaseBrowser', { folder });
}

async function attach(folders: Folders, settings: BrowserSettings): Promise<void> {
  const { findConsentingBrowser, setAttachedFolder } = await driver();
  const folder = findConsentingBrowser(settings, env);
  print(`Connecting to the browser in ${folder}. Choose Allow if it asks.`);
  await askOnce(await reachHost(folders), 'attachBrowser', { folder });
  setAttachedFolder(folders, folder);
  print('Agents now open their tabs in your own browser, with your logins. They do not see your other tabs.');
  print('To undo this, run: handspan login --detach');
}

async function detach(folders: Folders): Promise<void> {
  const { attachedFolder, setAttachedFolder } = await driver();
  const folder = attachedFolder(folders);
  setAttachedFolder(folders, undefined);
  if (folder) await release(folders, folder);
  print("Agents use handspan's own browser profile.");
}

async function signIn(
  folders: Folders,
  settings: BrowserSettings,
  url: string | undefined,
  options: Options,
) {
  const { attachedFolder, openByHand, profileFolder, TEMPORARY } = await driver();
  const { user, profile = settings.profile } = options;
  const name = profile.toLowerCase();
  if (!profileName.safeParse(name).success || name === TEMPORARY) {
    const next = 'A name has up to 40 letters, digits, - and _. A temporary profile keeps no logins.';
    throw new ActionError('invalid_params', {
      message: `Cannot sign in to a profile called "${profile}".`,
      next,
    });
  }
  const folder = profileFolder(folders, settings, { name, user, agent: '' });
  const inherited = withoutApiKey(env, loadConfig(folders.configFile, env));
  await openByHand({ settings, env: inherited, folder, url }, async () => {
    await release(folders, folder);
    print(
      "Sign in to your sites in the browser that opens, then close it. Agents' tabs on this profile wait until then.",
    );
  });
  const isUnused = name === 'default' && user === undefined && attachedFolder(folders);
  print(
    isUnused ? 'Saved. Agents use it after: handspan login --detach' : 'Saved. Agents now have these logins.',
  );
}

async function login(url: string | undefined, options: Options): Promise<void> {
  const folders = await operatorFolders();
  const settings = loadConfig(folders.configFile, env).browser;
  if (options.attach) await attach(folders, settings);
  else if (options.detach) await detach(folders);
  else await signIn(folders, settings, url, options);
}

export function addLoginCommand(program: Command): void {
  const command = program
    .command('login')
    .description("Sign in to sites by hand in the agents' browser")
    .argument('[url]', 'A page to open')
    .option('--profile <name>', 'A named profile')
    .option('--user <name>', "That user's profile, as in token create --user");
  const only = (flag: string, help: string, other: string) =>
    command.addOption(command.createOption(flag, help).conflicts(['profile', 'user', other]));
  only('--attach', 'Let agents use your own running Chrome instead, with its consent', 'detach');
  only('--detach', "Go back to handspan's own profile", 'attach');
  command.action(login);
}
