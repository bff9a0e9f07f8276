import { EventEmitter } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Group } from '../core/action.ts';
import type { Caller, Environment } from '../core/caller.ts';
import type { Folders, Lifetime, Logger, Service } from '../core/service.ts';
import type { Config } from '../core/settings/index.ts';
import { allowedGroups } from '../machine/authorize.ts';
import { Handles } from '../machine/handles.ts';
import { createInvoke } from '../machine/invoke.ts';
import { createLocalMachine } from '../machine/local-machine.ts';
import type { Invoke, Machine } from '../machine/machine.ts';
import { interruption, RunningCalls } from '../machine/running-calls.ts';
import { Services } from '../machine/services.ts';
import { createAudit } from './audit-log.ts';
import { watchConfig } from './config.ts';
import { DownloadLinks } from './download-links.ts';
import { createLogger } from './logger.ts';
import { openStore } from './store.ts';
import { hasExpired, type Token, Tokens } from './tokens.ts';

const TICK_MS = 500;
/** A service that will not close must not keep `stop` waiting for ever. */
const CLOSE_MS = 15_000;

interface HostEvents {
  credentialEnded: [credential: string];
  /** Nothing has needed the host for `idle_minutes`. */
  idle: [];
}

/** What one OS user's surfaces share: the machines, their running services, and the store. */
export class Host extends EventEmitter<HostEvents> {
  readonly folders: Folders;
  readonly log: Logger;
  readonly tokens: Tokens;
  readonly invoke: Invoke;
  readonly links = new DownloadLinks();
  /** The addresses of the listening gateways. */
  readonly gateways = new Set<string>();
  /** Open connections to the private socket. */
  clients = 0;

  readonly #machines: Machine[] = [];
  readonly #running = new RunningCalls();
  readonly #handles = new Handles();
  readonly #services: Services;
  readonly #tokensSeen = new Map<string, Token>();
  readonly #config: () => Config;
  #lastGoodConfig: Config;
  #lastNeededAt = Date.now();

  /** Call this only while holding the host lock. */
  constructor(folders: Folders, env: Environment) {
    super();
    this.folders = folders;
    this.#config = watchConfig(folders.configFile, env);
    this.#lastGoodConfig = this.#config();
    rmSync(folders.scratch, { recursive: true, force: true });
    mkdirSync(folders.scratch, { mode: 0o700 });

    const log = createLogger(folders);
    const store = openStore(folders);
    const audit = createAudit(store, log, () => this.#lastGoodConfig.audit_max_mb * 1e6);
    const services = new Services(log);
    const invoke = createInvoke({
      machines: this.#machines,
      audit,
      running: this.#running,
      handles: this.#handles,
      log,
    });
    const link = (path: string, caller: Caller) => {
      const baseUrl = caller.baseUrl ?? [...this.gateways][0];
      return baseUrl === undefined ? undefined : this.links.create(path, caller, baseUrl);
    };
    this.#machines.push(
      createLocalMachine({ folders, log, services, invoke, link, gateways: this.gateways }),
    );
    this.log = log;
    this.tokens = new Tokens(store);
    this.invoke = invoke;
    this.#services = services;
    setInterval(() => this.#tick(), TICK_MS).unref();
  }

  /** Whether a call, a process, a page or the like would be lost if the host ended now. */
  get hasWork(): boolean {
    return !this.#running.isEmpty || this.#services.isBusy();
  }

  /** For an operator's command. Agents reach a service only through its actions. */
  use<T extends Lifetime>(service: Service<T>, env: Environment): Promise<T> {
    return this.#services.use(service, { folders: this.folders, log: this.log, config: this.#config(), env });
  }

  groupsFor(caller: Caller): Group[] {
    return allowedGroups(caller, this.#machines);
  }

  authenticate(secret: string): Token | undefined {
    const token = this.tokens.verify(secret);
    if (token) this.#tokensSeen.set(token.id, token);
    return token;
  }

  clientCame(): void {
    this.clients++;
  }

  clientLeft(): void {
    this.clients--;
    this.#lastNeededAt = Date.now();
  }

  agentLeft(agent: string): void {
    void this.#services.agentLeft(agent);
  }

  /** Ends the credential's calls, streams, links and all that it owns. */
  async endCredential(credential: string): Promise<void> {
    this.#tokensSeen.delete(credential);
    this.#running.abort(
      credential,
      interruption('credential_ended', 'The token was revoked or has expired.'),
    );
    this.#handles.forget(credential);
    this.links.forget(credential);
    this.emit('credentialEnded', credential);
    await this.#services.credentialEnded(credential);
  }

  async close(): Promise<void> {
    this.#running.abortAll(interruption('host_stopped', 'The handspan host was stopped during the call.'));
    await Promise.race([this.#services.close(), sleep(CLOSE_MS)]);
    rmSync(this.folders.scratch, { recursive: true, force: true });
  }

  #tick(): void {
    try {
      this.#lastGoodConfig = this.#config();
    } catch {
      // Callers are told about a broken file; housekeeping goes on as before.
    }
    this.#handles.sweep();
    for (const token of this.#tokensSeen.values()) if (hasExpired(token)) void this.endCredential(token.id);
    if (this.clients > 0 || this.hasWork) this.#lastNeededAt = Date.now();
    else if (Date.now() - this.#lastNeededAt > this.#lastGoodConfig.idle_minutes * 60_000) this.emit('idle');
  }
}
