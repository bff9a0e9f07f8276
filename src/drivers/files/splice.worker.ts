// Splices a large file off the host's thread.
import { parentPort, workerData } from 'node:worker_threads';
import { ActionError } from '../../core/errors.ts';
import { splice } from './splice.ts';

const [bytes, encoding, replacement] = workerData as Parameters<typeof splice>;
try {
  parentPort?.postMessage({ result: splice(Buffer.from(bytes), encoding, replacement) });
} catch (error) {
  if (!(error instanceof ActionError)) throw error;
  // An error crosses threads without its class or its fields.
  parentPort?.postMessage({ refusal: { ...error, message: error.message } });
}
