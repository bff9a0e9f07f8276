import { mkdirSync } from 'node:fs';
import type { Action } from '../core/action.ts';
import type { Caller } from '../core/caller.ts';
import { json } from '../core/content.ts';
import type { Context, DownloadLink, PathGuard } from '../core/context.ts';
import type { Folders, Logger } from '../core/service.ts';
import { machineNameIn } from '../core/settings/index.ts';
import { verdictOf } from '../policy/grants.ts';
import type { Inbox } from '../policy/inbox.ts';
import { createPathGuard, outputFolderOf } from '../policy/path-guard.ts';
import { authorize } from './authorize.ts';
import { findAction } from './find-action.ts';
import type { Invoke, Job, Machine } from './machine.ts';
import type { Services } from './services.ts';
import type { Supervisor } from './supervisor.ts';

export interface LocalParts {
  folders: Folders;
  log: Logger;
  services: Services;
  supervisor: Supervisor;
  inbox: Inbox;
  invoke: Invoke;
  link(resolvedPath: string, caller: Caller): DownloadLink | undefined;
  gateways: ReadonlySet<string>;
}

export interface LocalMachine extends Machine {
  /** What that action would get, for the person to do the like themselves. No gate stands in their way. */
  personsContext(caller: Caller, action: Action): Context;
}

/** The machine that this host runs on. */
export function createLocalMachine(parts: LocalParts): LocalMachine {
  const { folders, log, services, supervisor, inbox, invoke, link, gateways } = parts;

  function contextFor(job: Job, requireApproval: (action: Action) => void): Context {
    const { caller, config, signal, maxChars, onProgress } = job;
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
      person: supervisor.personFor(job),
      require(group, name) {
        const action = findAction(group, name);
        authorize(action, caller, machine, config);
        requireApproval(action);
      },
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

  const machine: LocalMachine = {
    personsContext(caller, action) {
      const config = caller.config();
      const ignore = () => {};
      const job = {
        id: '',
        machine: machineNameIn(config),
        action,
        input: {},
        caller,
        config,
        maxChars: config.max_chars,
      };
      const { signal } = new AbortController();
      return contextFor({ ...job, signal, abort: ignore, onProgress: ignore, onWaiting: ignore }, ignore);
    },
    nameIn: machineNameIn,
    offers: (action, config) => verdictOf(config, action) !== 'deny',
    waitsForPerson: (id) => inbox.list().some((waiting) => waiting.id === id),
    async run(job) {
      const { action, input } = job;
      const data = await supervisor.run(job, async (require) => action.run(input, contextFor(job, require)));
      return { isError: false, data, content: [action.render?.(data, input) ?? json(data)].flat() };
    },
  };
  return machine;
}
