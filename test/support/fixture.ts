import { expect, onTestFinished } from 'vitest';
import { createSandbox } from './sandbox.ts';

/** A sandbox that ends with the test. */
export function sandboxForTest(options = {}) {
  const sandbox = createSandbox(options);
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}

export const auditOf = async (sandbox) =>
  JSON.parse((await sandbox.cli(['log', '--json', '-n', '100000'])).stdout);

export const toolNames = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);

/** Starts a process that stays, and returns its ids. */
export const startSleeper = async (agent) =>
  (await agent.call('exec', 'run', { command: 'sleep', args: ['600'], wait_ms: 0 })).json;

/** Makes a call that stays open, and returns once the host is running it. */
export async function openCall(sandbox, agent, options = undefined) {
  const { process_id } = await startSleeper(agent);
  const before = (await auditOf(sandbox)).length;
  const outcome = agent
    .attempt('exec', 'get_output', { process_id, wait: true, timeout: 40 }, options)
    .catch((e) => e);
  while ((await auditOf(sandbox)).length === before);
  return { outcome };
}

export const pendingOf = async (sandbox) => JSON.parse((await sandbox.cli(['pending', '--json'])).stdout);

/** Returns the requests that wait, once there are that many. */
export async function awaitPending(sandbox, count = 1) {
  await expect.poll(() => pendingOf(sandbox)).toHaveLength(count);
  return pendingOf(sandbox);
}
