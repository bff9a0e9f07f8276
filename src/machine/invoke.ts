import { setMaxListeners } from 'node:events';
import type { Action } from '../core/action.ts';
import type { CallResult } from '../core/context.ts';
import { ActionError, messageOf } from '../core/errors.ts';
import type { Logger } from '../core/service.ts';
import type { Config } from '../core/settings/index.ts';
import { fullName } from '../policy/grants.ts';
import type { Audit, AuditedCall } from './audit.ts';
import { authorize } from './authorize.ts';
import { deliver } from './deliver.ts';
import { failureResult } from './failure.ts';
import { findAction, findGroup } from './find-action.ts';
import type { Handles, Pending } from './handles.ts';
import type { Call, Invoke, Job, Machine } from './machine.ts';
import { parseCommon, parseInput } from './parse-input.ts';
import { interruption, type RunningCalls } from './running-calls.ts';

export interface InvokeParts {
  /** This machine comes first. */
  machines: readonly Machine[];
  audit: Audit;
  running: RunningCalls;
  handles: Handles;
  log: Logger;
}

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
export function createInvoke({ machines, audit, running, handles, log }: InvokeParts): Invoke {
  function asActionError(error: unknown): ActionError {
    if (error instanceof ActionError) return error;
    log.error({ err: error }, 'A call failed unexpectedly');
    return interruption('internal_error', messageOf(error));
  }

  /** No record, no action: if the entry cannot be written, the work does not start. */
  async function audited(entry: AuditedCall, action: Action | undefined, work: () => Promise<CallResult>) {
    const startedAt = performance.now();
    let id: number | undefined;
    let outcome = 'ok';
    try {
      id = audit.begin(entry);
      return await work();
    } catch (thrown) {
      const error = asActionError(thrown);
      outcome = error.code;
      return failureResult(error, action);
    } finally {
      if (id !== undefined) audit.end(id, outcome, performance.now() - startedAt);
    }
  }

  function start(machine: Machine, job: Omit<Job, 'signal'>, entry: AuditedCall): Pending {
    const controller = new AbortController();
    const { signal } = controller;
    // A script may run many calls at once under this one signal.
    setMaxListeners(0, signal);
    const run = () => running.track(job.caller.credential, controller, () => machine.run({ ...job, signal }));
    return {
      result: audited(entry, job.action, run),
      cancel: () => controller.abort(interruption('cancelled', 'The call was cancelled.')),
    };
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
      authorize(action, caller, machine, config);
      if (call.signal?.aborted) throw new ActionError('cancelled', { message: 'The call was cancelled.' });

      const maxChars = common.max_chars ?? caller.maxChars ?? config.max_chars;
      const handle = common.resume || undefined;
      let pending: Pending;
      if (handle) {
        pending = handles.find(caller.credential, handle);
        audit.end(audit.begin({ ...entry, detail: { resume: true } }), 'ok', 0);
      } else {
        const input = parseInput(action, args);
        entry.detail = action.audit?.(input) ?? {};
        const onProgress = call.onProgress ?? (() => {});
        pending = start(machine, { action, input, caller, config, maxChars, onProgress }, entry);
      }
      return await deliver(pending, call, { handles, maxChars, handle });
    } catch (refusal) {
      return audited(entry, action, () => Promise.reject(refusal));
    }
  };
}
