import type { Environment } from './caller.ts';
import type { Config } from './settings/index.ts';

export interface Folders {
  /** Holds all the others but `configFile`. Mode 0700. */
  data: string;
  configFile: string;
  /** The database, keys and logs. */
  state: string;
  /** Browser profiles. */
  profiles: string;
  /** Scratch space, emptied whenever a host starts. */
  scratch: string;
  /** Downloads and saved captures, in a folder per credential. */
  outputs: string;
}

export interface Logger {
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export interface ServiceStart {
  folders: Folders;
  log: Logger;
  /** The config and environment of the first caller. Prefer the call's own wherever one is at hand. */
  config: Config;
  env: Environment;
}

/** What the host asks of a running service. */
export interface Lifetime {
  /** True while it holds something that a person would miss, which keeps an idle host alive. */
  isBusy?(): boolean;
  /** The agent's connection or session has ended. */
  agentLeft?(agent: string): void;
  /** The credential was revoked or has expired: end what it owns. */
  credentialEnded?(credential: string): void | Promise<void>;
  /** The person has stopped or resumed all agents: halt what goes on by itself, or let it go on. */
  setPaused?(paused: boolean): void;
  close(): void | Promise<void>;
}

/**
 * State that outlives a call, such as the browser. The host starts it on first use, and tries again on the
 * next use if that fails. Import heavy modules inside `start`, so that an unused group costs nothing.
 */
export interface Service<T extends Lifetime> {
  start(host: ServiceStart): Promise<T>;
}

export const defineService = <T extends Lifetime>(start: Service<T>['start']): Service<T> => ({ start });
