import type { QuickJSContext, QuickJSHandle, QuickJSWASMModule } from 'quickjs-emscripten-core';
import {
  type Api,
  type BridgeRequest,
  type FromWorker,
  type Outcome,
  SCRIPT_FILE,
  scriptLimits,
  timedOut,
} from './protocol.ts';

const STACK_BYTES = 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** JS_EVAL_FLAG_COMPILE_ONLY and JS_EVAL_FLAG_ASYNC. */
const [COMPILE_ONLY, TOP_LEVEL_AWAIT] = [1 << 5, 1 << 7];

export interface SandboxParts {
  quickJs: QuickJSWASMModule;
  /** The source of the script's globals. */
  globals: string;
  timeoutMs: number;
  send(message: FromWorker): void;
  onEnd(outcome: Outcome): void;
}

function lineIn(stack: string): number | undefined {
  const line = stack.split(`${SCRIPT_FILE}:`)[1];
  return line === undefined ? undefined : Number.parseInt(line, 10);
}

const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => isDeeper(item, levels - 1)));

function checkedValue(json: string): string {
  if (json.length > scriptLimits.valueChars) throw new RangeError('The returned value is over 32 MiB');
  if (isDeeper(JSON.parse(json), scriptLimits.valueDepth)) {
    throw new RangeError(`The returned value is nested more than ${scriptLimits.valueDepth} deep`);
  }
  return json;
}

/** One script in one QuickJS instance. Nothing is freed piecemeal: the instance is dropped whole. */
export class Sandbox {
  readonly #parts: SandboxParts;
  readonly #vm: QuickJSContext;
  readonly #deadline: number;
  readonly #timers = new Set<NodeJS.Timeout>();
  #controls: QuickJSHandle | undefined;
  #lastLine: number | undefined;
  #logChars = 0;
  #hasEnded = false;

  constructor(parts: SandboxParts) {
    this.#parts = parts;
    this.#deadline = performance.now() + parts.timeoutMs;
    this.#vm = parts.quickJs.newContext();
    this.#vm.runtime.setMaxStackSize(STACK_BYTES);
    this.#vm.runtime.setInterruptHandler(() => this.#hasEnded || performance.now() > this.#deadline);
    this.#after(parts.timeoutMs, () => this.#timeOut(this.#lastLine));
  }

  start(code: string, api: Api): void {
    this.#turn((vm) => {
      vm.unwrapResult(vm.evalCode(this.#parts.globals, 'globals.js'));
      const install = vm.unwrapResult(vm.evalCode('{ const own = install; delete globalThis.install; own }'));
      const bridge = vm.newFunction('bridge', (...handles) => {
        const [request, ...texts] = handles.map((handle) => vm.getString(handle));
        const answer = this.#serve(request as BridgeRequest, texts);
        return answer === undefined ? undefined : vm.newString(answer);
      });
      const controls = vm.callFunction(install, vm.undefined, bridge, vm.newString(JSON.stringify(api)));
      this.#controls = vm.unwrapResult(controls);
      // A script without `return` gives its last expression, so a bare `main()` is awaited too. Any wrapper
      // starts on the script's own first line, so that line numbers hold.
      const isTopLevel = !vm.evalCode(code, SCRIPT_FILE, TOP_LEVEL_AWAIT | COMPILE_ONLY).error;
      const source = isTopLevel ? code : `(async () => {${code}\n})()`;
      this.#call('start', vm.unwrapResult(vm.evalCode(source, SCRIPT_FILE, TOP_LEVEL_AWAIT)));
    });
  }

  settle(id: number, ok: boolean, json: string): void {
    this.#turn((vm) => this.#call('settle', ...[id, ok, json].map((value) => vm.newString(String(value)))));
  }

  #call(method: string, ...args: QuickJSHandle[]): void {
    if (this.#controls) this.#vm.unwrapResult(this.#vm.callMethod(this.#controls, method, args)).dispose();
    for (const handle of args) handle.dispose();
  }

  /** Runs the script as far as it can go. */
  #turn(enter: (vm: QuickJSContext) => void): void {
    if (this.#hasEnded) return;
    try {
      enter(this.#vm);
      this.#vm.runtime.executePendingJobs().unwrap();
      this.#call('endIfIdle');
    } catch (thrown) {
      const error = ((thrown as Error).cause ?? thrown) as Partial<Error>;
      this.#fail(`${error.name}: ${error.message}`, error.stack ?? '', '');
    }
  }

  #serve(request: BridgeRequest, [first = '', second = '', third = '', fourth = '', fifth = '']: string[]) {
    if (this.#hasEnded) return undefined;
    if (request === 'atob') return JSON.stringify(atob(JSON.parse(first)));
    if (request === 'btoa') return JSON.stringify(btoa(JSON.parse(first)));
    if (request === 'step') this.#step(Number(first), second, third, fourth, fifth);
    else if (request === 'timer') this.#timer(Number(first), Number(second), third);
    else if (request === 'log') this.#log(first);
    else if (request === 'throw') this.#fail(first, second, third);
    else this.#end({ json: first ? checkedValue(first) : undefined });
    return undefined;
  }

  #step(id: number, group: string, action: string, args: string, stack: string): void {
    this.#lastLine = lineIn(stack);
    this.#parts.send({ type: 'step', id, group, action, args, line: this.#lastLine });
  }

  #timer(id: number, ms: number, stack: string): void {
    if (this.#timers.size > scriptLimits.timers)
      throw new RangeError(`More than ${scriptLimits.timers} timers`);
    this.#lastLine = lineIn(stack);
    this.#after(Math.min(ms || 0, MAX_TIMER_MS), () => this.settle(id, true, ''));
  }

  #log(text: string): void {
    const room = scriptLimits.logChars - this.#logChars;
    if (room < 0) return;
    this.#logChars += text.length + 1;
    const isLast = text.length >= room;
    const cut = `${text.slice(0, room)}\n[The log ends here, at its limit of 1 MiB.]`;
    this.#parts.send({ type: 'log', text: isLast ? cut : text });
  }

  #after(ms: number, callback: () => void): void {
    const timer = setTimeout(() => this.#timers.delete(timer) && callback(), ms);
    this.#timers.add(timer);
  }

  #timeOut(line: number | undefined): void {
    this.#end({ failure: timedOut(this.#parts.timeoutMs, line) });
  }

  #fail(message: string, stack: string, stepError: string): void {
    const line = lineIn(stack);
    if (performance.now() > this.#deadline) this.#timeOut(line ?? this.#lastLine);
    else this.#end({ failure: { code: 'script_failed', message, line, stepError: stepError || undefined } });
  }

  #end(outcome: Outcome): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#parts.onEnd(outcome);
  }
}
