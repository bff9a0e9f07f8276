// The conformance runner imports `fs.globSync`, which Node 20 lacks and no server scenario calls.
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  if (specifier !== 'fs' || !context.parentURL.includes('/conformance/')) return next(specifier, context);
  return { url: 'data:text/javascript,export * from "node:fs"; export let globSync;', shortCircuit: true };
}
