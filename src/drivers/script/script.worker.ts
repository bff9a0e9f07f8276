// Runs one script at a time, each in a fresh WebAssembly instance, off the host's thread.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';
import release from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { type FromWorker, type Outcome, scriptLimits, type ToWorker } from './protocol.ts';
import { Sandbox } from './sandbox.ts';

const PAGE_BYTES = 64 * 1024;
const INITIAL_BYTES = 16 * 1024 * 1024;

// The package's types describe its CommonJS build.
const variant = release as unknown as QuickJSSyncVariant;
const wasmFile = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');
const wasmModule = await WebAssembly.compile(await readFile(wasmFile));
const globals = await readFile(new URL('./script-globals.page.js', import.meta.url), 'utf8');

const send = (message: FromWorker) => parentPort?.postMessage(message);

/** The cap is on the memory itself, since QuickJS's own limit does not count all that it allocates. */
class CappedMemory extends WebAssembly.Memory {
  wasRefused = false;

  constructor() {
    super({ initial: INITIAL_BYTES / PAGE_BYTES, maximum: scriptLimits.memoryBytes / PAGE_BYTES });
  }

  override grow(pages: number): number {
    // Emscripten asks for less after a refusal, so only the last answer counts.
    this.wasRefused = true;
    const before = super.grow(pages);
    this.wasRefused = false;
    return before;
  }
}

async function instantiate() {
  const memory = new CappedMemory();
  const quickJs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule, wasmMemory: memory }),
  );
  return { memory, quickJs };
}

let spare = instantiate();
let sandbox: Sandbox | undefined;

async function run({ code, api, timeoutMs }: Extract<ToWorker, { type: 'run' }>): Promise<void> {
  const { memory, quickJs } = await spare;
  const onEnd = (outcome: Outcome) => {
    // With no memory left, QuickJS cannot even make the error that says so.
    if ('failure' in outcome && memory.wasRefused) {
      const message = 'The script ran out of its 256 MiB of memory';
      outcome.failure = { code: 'script_memory', message, line: outcome.failure.line };
    }
    sandbox = undefined;
    send({ type: 'ended', outcome, isReusable: memory.buffer.byteLength === INITIAL_BYTES });
    spare = instantiate();
  };
  send({ type: 'started' });
  sandbox = new Sandbox({ quickJs, globals, timeoutMs, send, onEnd });
  sandbox.start(code, api);
}

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'run') void run(message);
  else sandbox?.settle(message.id, message.ok, message.json);
});
