import { setMaxListeners } from 'node:events';
import type { Action } from '../core/action.ts';
import type { CallResult } from '../core/context.ts';
import { ActionError, messageOf } from '../core/errors.ts';
import type { Logger } from '../core/service.ts';
import type { Config } from '../core/settings/index.ts';
import { fullName } from '../policy/grants.ts';
import type { Audit, AuditedCall } from './audit.ts';
import { authorize } from './authorize.ts';
import { bound, unfinished, waitFor } from './deliver.ts';
import { failureResult } from './failure.ts';
import { findAction, findGroup } from './find-action.ts';
import { type Handles, newCallId, type Pending } from './handles.ts';
import type { Call, Invoke, Job, Machine } from './machine.ts';
import { parseCommon, parseInput } from './parse-input.ts';
import { Retries } from './retries.ts';
import { interruption, type RunningCalls } from './running-calls.ts';

export interface InvokeParts {
  /** This machine comes first. */
  machines: readonly Machine[];
  audit: Audit;
  running: RunningCalls;
  handles: Handles;
  log: Logger;
  consoleUrl(): string | undefined;
}

type Request = Omit<Job, 'id' | 'signal' | 'abort' | 'onWaiting'>;

function findMachine(machines: readonly Machine[], name: string | undefined, config: Config): Machine {
  const wanted = name?.toLowerCase();
  const machine = machines.find((known) => !wanted || known.nameIn(config).toLowerCase() === wanted);
  if (machine) return machine;
  throw new ActionError('unknown_machine', {
    message: `No machine is called ${JSON.stringify(name?.slice(0, 100))}.`,
    next: 'Leave machine out to act on this one.',
    details: { machines: machines.map((known) => known.nameIn(config)) },
  });
}

/** The only way to run an action: parse, policy, audit, run, bound. The function returned never throws. */
export function createInvoke({ machines, audit, running, handles, log, consoleUrl }: InvokeParts): Invoke {
  const retries = new Retries();

  function asActionError(error: unknown): ActionError {
    if (error instanceof ActionError) return error;
    log.error({ err: error }, 'A call failed unexpectedly');
    return interruption('internal_error', messageOf(error));
  }

  /** No record, no action: if the entry cannot be written, the work does not start. */
  async function audited(entry: AuditedCall, action: Action | undefined, work: () => Promise<CallResult>) {
    let end: ReturnType<Audit> | undefined;
    let outcome = 'ok';
    try {
      end = audit(entry);
      return await work();
    } catch (thrown) {
      const error = asActionError(thrown);
      outcome = error.code;
      return failureResult(error, action);
    } finally {
      end?.(outcome);
    }
  }

  function start(machine: Machine, request: Request, entry: AuditedCall): Pending {
    const controller = new AbortController();
    // A script may run many calls at once under this one signal.
    setMaxListeners(0, controller.signal);
    const job: Job = {
      ...request,
      id: newCallId(),
      signal: controller.signal,
      abort: (reason) => controller.abort(reason),
      // It may be called before `pending` exists.
      onWaiting: () => queueMicrotask(() => retries.remember(request, pending)),
    };
    const pending: Pending = {
      id: job.id,
      result: audited(entry, job.action, () =>
        running.track(job.caller.credential, controller, () => machine.run(job)),
      ),
      cancel: () => job.abort(interruption('cancelled', 'The call was cancelled.')),
    };
    return pending;
  }

  /** Answers in time and within the bound. Whatever does not fit either is kept under a handle. */
  async function deliver(pending: Pending, call: Call, maxChars: number): Promise<CallResult> {
    const { credential, via, baseUrl = consoleUrl() } = call.caller;
    const waitsForPerson = () => machines.some((machine) => machine.waitsForPerson(pending.id));
    const result = await waitFor(pending, call, waitsForPerson);
    if (!result) {
      handles.keep(credential, pending);
      return unfinished(pending.id, waitsForPerson() ? { console: baseUrl } : undefined);
    }
    retries.forget(pending);
    // A script reads the data; its own result is bounded in turn.
    return via === 'script' ? result : bound(result, maxChars, handles, credential);
  }

  return async (call: Call) => {
    const { caller, args } = call;
    const entry: AuditedCall = { caller, machine: '', action: '?', detail: {} };
    let action: Action | undefined;
    try {
      entry.action = `${findGroup(call.group).name}:?`;
      action = findAction(call.group, args.action);
      entry.action = fullName(action);
      const config = caller.config();
      const common = parseCommon(action, args);
      const machine = findMachine(machines, common.machine, config);
      entry.machine = machine.nameIn(config);
      const handle = common.resume || (entry.action === 'human:wait' && args.id);
      // A handle is its credential's own, so collecting it takes no further right.
      if (!handle) authorize(action, caller, machine, config);
      if (call.signal?.aborted) throw new ActionError('cancelled', { message: 'The call was cancelled.' });

      const maxChars = common.max_chars ?? caller.maxChars ?? config.max_chars;
      let pending = handle ? handles.find(caller.credential, String(handle)) : undefined;
      if (!pending) {
        const input = parseInput(action, args);
        const onProgress = call.onProgress ?? (() => {});
        const request = { action, input, caller, config, machine: entry.machine, maxChars, onProgress };
        entry.detail = action.audit?.(input) ?? {};
        pending = retries.find(request);
        if (!pending) return await deliver(start(machine, request, entry), call, maxChars);
      }
      audit({ ...entry, detail: { joins: pending.id } })('ok');
      return await deliver(pending, call, maxChars);
    } catch (refusal) {
      return audited(entry, action, () => Promise.reject(refusal));
    }
  };
}
