import { mkdirSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Caller } from '../core/caller.ts';
import { json } from '../core/content.ts';
import type { Context, DownloadLink, PathGuard } from '../core/context.ts';
import type { Folders, Logger } from '../core/service.ts';
import { machineAllows } from '../policy/grants.ts';
import { createPathGuard, outputFolderOf } from '../policy/path-guard.ts';
import { authorize } from './authorize.ts';
import { findAction } from './find-action.ts';
import type { Invoke, Job, Machine } from './machine.ts';
import type { Services } from './services.ts';

export interface LocalParts {
  folders: Folders;
  log: Logger;
  services: Services;
  invoke: Invoke;
  link(resolvedPath: string, caller: Caller): DownloadLink | undefined;
  gateways: ReadonlySet<string>;
}

/** The machine that this host runs on. */
export function createLocalMachine({ folders, log, services, invoke, link, gateways }: LocalParts): Machine {
  const defaultName = hostname();

  function contextFor({ caller, config, signal, maxChars, onProgress }: Job): Context {
    let guard: PathGuard | undefined;
    return {
      caller,
      config,
      signal,
      maxChars,
      get paths() {
        guard ??= createPathGuard(folders, config, caller);
        return guard;
      },
      progress: onProgress,
      use: (service) => services.use(service, { folders, log, config, env: caller.env }),
      require: (group, action) => authorize(findAction(group, action), caller, machine, config),
      invoke: (group, args, stop = signal) =>
        invoke({ group, args, caller: { ...caller, via: 'script' }, signal: stop }),
      outputFolder() {
        const folder = outputFolderOf(folders, caller);
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        return folder;
      },
      link: (path) => link(path, caller),
      gateways,
    };
  }

  const machine: Machine = {
    nameIn: (config) => config.name ?? defaultName,
    offers: (action, config) => machineAllows(config, action),
    async run(job) {
      const { action, input } = job;
      const data = await action.run(input, contextFor(job));
      return { isError: false, data, content: [action.render?.(data, input) ?? json(data)].flat() };
    },
  };
  return machine;
}
