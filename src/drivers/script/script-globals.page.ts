// Runs inside QuickJS, before the script, and gives it its globals. A script can tamper with all of this,
// so nothing here is trusted: rights and limits that matter to the host are enforced outside.
import { type Api, type Bridge, scriptLimits } from './protocol.ts';

type Settle = (ok: boolean, json: string) => void;

/** Knows whether anyone has looked at it. `await` calls `then` on a subclass, though not on a plain promise. */
class Step<T> extends Promise<T> {
  isObserved = false;

  static override get [Symbol.species]() {
    return Promise;
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onError?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isObserved = true;
    return super.then(onValue, onError);
  }
}

/** JSON, for the values that plain JSON would drop or refuse too. */
const toJson = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, item) => {
    if (item instanceof Promise) throw new TypeError('A promise is not a value yet: await it');
    if (item instanceof Error) return { ...item, message: item.message };
    if (item instanceof Map) return Object.fromEntries(item);
    if (item instanceof Set) return [...item];
    return typeof item === 'bigint' ? String(item) : item;
  });

function install(bridge: Bridge, apiJson: string) {
  const awaited = new Map<number, Settle>();
  const queue: (() => void)[] = [];
  const failed: { step: Step<unknown>; error: Error }[] = [];
  const stepErrors = new WeakMap<object, string>();
  let [lastId, running, started] = [0, 0, 0];
  let returned: { value: unknown } | undefined;

  function fail(error: unknown): void {
    const isError = error instanceof Error;
    const message = isError
      ? stepErrors.has(error)
        ? error.message
        : String(error)
      : (toJson(error) ?? 'undefined');
    bridge('throw', message, isError ? String(error.stack) : '', (isError && stepErrors.get(error)) || '');
  }

  function step(group: string, action: string, args: unknown = {}): Promise<unknown> {
    if (typeof args !== 'object' || args === null || Array.isArray(args)) {
      throw new TypeError(`${group}.${action} takes one object of named parameters`);
    }
    // Made now, while the script's own line is on the stack.
    const error = new Error();
    const json = String(toJson(args));
    const promise: Step<unknown> = new Step((resolve, reject) => {
      queue.push(() => {
        awaited.set(++lastId, (ok, answer) => {
          running--;
          startSteps();
          if (ok) return resolve(JSON.parse(answer));
          const { error: message, ...details } = JSON.parse(answer);
          stepErrors.set(
            Object.assign(error, details, { message: `${group}.${action}: ${message}` }),
            answer,
          );
          if (!promise.isObserved) failed.push({ step: promise, error });
          reject(error);
        });
        bridge('step', String(lastId), group, action, json, String(error.stack));
      });
    });
    startSteps();
    return promise;
  }

  function startSteps(): void {
    for (; running < scriptLimits.stepsAtOnce && started < queue.length; running++) queue[started++]?.();
    if (started === queue.length) started = queue.length = 0;
  }

  function setTimeout(callback: (...args: unknown[]) => unknown, ms = 0, ...args: unknown[]): number {
    bridge('timer', String(++lastId), String(ms), String(new Error().stack));
    awaited.set(lastId, () => Promise.resolve(callback(...args)).catch(fail));
    return lastId;
  }

  function groupOf(group: string, actions: string[]) {
    const functions = actions.map((action) => [action, (args: unknown) => step(group, action, args)]);
    const unknown = (name: string) => () => {
      throw new TypeError(`${group} has no action ${name}. It has: ${actions.join(', ')}`);
    };
    return new Proxy(Object.fromEntries(functions), {
      get: (own, name) =>
        typeof name === 'symbol' || name in own || name === 'then' || name === 'toJSON'
          ? own[name]
          : unknown(name),
    });
  }

  const shown = (value: unknown) =>
    typeof value === 'string' || value instanceof Error ? value : toJson(value);
  const log = (...values: unknown[]) => {
    const line = values.map((value) => String(shown(value))).join(' ');
    // A NUL would end the string at the bridge.
    bridge('log', line.replaceAll('\0', '\\0'));
  };
  for (const [group, actions] of Object.entries<string[]>(JSON.parse(apiJson) as Api)) {
    Object.assign(globalThis, { [group]: groupOf(group, actions) });
  }
  Object.assign(globalThis, {
    console: { log, info: log, warn: log, error: log, debug: log },
    setTimeout,
    clearTimeout: (id: number) => void awaited.delete(id),
    sleep: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
    atob: (text: unknown) => JSON.parse(String(bridge('atob', JSON.stringify(String(text))))),
    btoa: (text: unknown) => JSON.parse(String(bridge('btoa', JSON.stringify(String(text))))),
  });

  // QuickJS does not report unhandled rejections, and this is the commonest way to make one.
  const { forEach } = Array.prototype;
  Array.prototype.forEach = function (callback, self) {
    forEach.call(this, (...args) => {
      const result: unknown = callback.apply(self, args);
      if (result instanceof Promise && !(result instanceof Step)) result.catch(fail);
    });
  };

  return {
    /** `script` resolves as QuickJS's own top-level await does. */
    start(script: Promise<{ value: unknown }>) {
      script
        .then(async ({ value }) => {
          returned = { value: await value };
        })
        .catch(fail);
    },
    settle(id: string, ok: string, json: string) {
      const settle = awaited.get(Number(id));
      awaited.delete(Number(id));
      settle?.(ok === 'true', json);
    },
    /** As in Node, a script has ended once nothing is pending, awaited or not. */
    endIfIdle() {
      if (awaited.size > 0) return;
      const ignored = failed.find(({ step }) => !step.isObserved);
      if (ignored) fail(ignored.error);
      else if (returned) bridge('return', toJson(returned.value) ?? '');
      else bridge('throw', 'The script awaits a promise that nothing will settle', '', '');
    },
  };
}

Object.assign(globalThis, { install });
