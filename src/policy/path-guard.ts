import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Caller } from '../core/caller.ts';
import type { PathGuard } from '../core/context.ts';
import { ActionError } from '../core/errors.ts';
import { expandHome } from '../core/home-path.ts';
import type { Folders } from '../core/service.ts';
import type { Config } from '../core/settings/index.ts';
import { joinUnresolved, realPath } from './real-path.ts';

const MAX_PATH_CHARS = 4096;

/** These would show a process's environment or memory, and so another client's secrets. */
const PROCESS_SECRETS = /^\/proc\/\d+\/(task\/\d+\/)?(environ|mem)$/;

const fold = process.platform === 'linux' ? (path: string) => path : (path: string) => path.toLowerCase();

function isWithin(path: string, folder: string): boolean {
  const inner = fold(path);
  const outer = fold(folder);
  if (!inner.startsWith(outer)) return false;
  return inner.length === outer.length || inner[outer.length] === sep || outer.endsWith(sep);
}

const ownPathsByConfig = new WeakMap<Config, string[]>();

/** Each is listed as written and as resolved, so that neither a file nor the link to it can be replaced. */
function ownPaths(folders: Folders, config: Config): string[] {
  let paths = ownPathsByConfig.get(config);
  if (!paths) {
    const { data, configFile } = folders;
    const written = [data, dirname(configFile), configFile, config.browser.profile_dir, config.serve.tls_key]
      .filter((path) => path !== undefined)
      .map((path) => resolve(expandHome(path)));
    paths = [...new Set([...written, ...written.map((path) => realPath(path))])];
    ownPathsByConfig.set(config, paths);
  }
  return paths;
}

export const outputFolderOf = (folders: Folders, caller: Caller) => join(folders.outputs, caller.credential);

export function createPathGuard(folders: Folders, config: Config, caller: Caller): PathGuard {
  const protectedPaths = ownPaths(folders, config);
  const roots = config.files.roots.map((root) => realPath(expandHome(root)));
  const outputs = outputFolderOf(folders, caller);

  const isOwn = (path: string) =>
    protectedPaths.some((own) => isWithin(path, own)) || PROCESS_SECRETS.test(path);
  const isInRoots = (path: string) => roots.length === 0 || roots.some((root) => isWithin(path, root));
  const allows = (path: string) => isWithin(path, outputs) || (isInRoots(path) && !isOwn(path));

  function refusal(path: string, resolved: string): ActionError {
    if (!isInRoots(resolved)) {
      return new ActionError('outside_roots', {
        message: `${path} is outside the folders that agents may use.`,
        next: `Use a path under ${roots.join(' or ')}.`,
      });
    }
    return new ActionError('protected_path', {
      message: `${path} is or holds private data of handspan's own, which agents cannot reach.`,
      next: 'Do not retry. If a setting has to change, ask the person.',
    });
  }

  return {
    protectedPaths,
    allows,
    resolve(path, { link = 'follow', tree = false } = {}) {
      if (path.includes('\0') || path.length > MAX_PATH_CHARS) {
        throw new ActionError('invalid_path', {
          message: `A path has at most ${MAX_PATH_CHARS} characters, and no NUL.`,
        });
      }
      const absolute = joinUnresolved(caller.cwd, expandHome(path, caller.env.HOME));
      const resolved =
        link === 'keep' ? join(realPath(dirname(absolute)), basename(absolute)) : realPath(absolute);
      // The output folder is written to unguarded, so it must not be swapped for a link.
      const holdsOwn = tree && [...protectedPaths, outputs].some((own) => isWithin(own, resolved));
      if (holdsOwn || !allows(resolved)) throw refusal(path, resolved);
      return resolved;
    },
  };
}
