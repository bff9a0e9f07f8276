import { setTimeout as sleep } from 'node:timers/promises';
import { peakResidentMb, residentMb } from '../../../test/support/processes.ts';
import { createSandbox } from '../../../test/support/sandbox.ts';
import { median, report } from '../../harness.ts';

/**
 * Runs a big job on a fresh host while a second agent keeps calling, and reports the host's growth and that
 * agent's waits. `job` returns the check of its effect.
 */
export async function reportUnderLoad(measure, { prepare = (_sandbox) => {}, job }) {
  const sandbox = createSandbox();
  try {
    await prepare(sandbox);
    const [worker, bystander] = [await sandbox.stdio(), await sandbox.stdio()];
    const ask = () => bystander.call('files', 'info', { path: '.' });
    await ask();
    const host = await sandbox.hostPid();
    const before = residentMb(host);
    const waits = [];
    let isRunning = true;
    const start = performance.now();
    const running = job(worker, sandbox).finally(() => {
      isRunning = false;
    });
    running.catch(() => {});
    while (isRunning) {
      const asked = performance.now();
      await ask();
      waits.push(performance.now() - asked);
      await sleep(5);
    }
    const seconds = (performance.now() - start) / 1000;
    const growth = peakResidentMb(host) - before;
    await (await running)();
    const others = `other calls ${median(waits).toFixed(1)} ms, at worst ${Math.max(...waits).toFixed(0)} ms`;
    report({
      measure,
      figures: { 'peak growth': growth },
      unit: 'MB',
      target: 'under 100 MB, and responsive',
      result: `${seconds.toFixed(1)} s; ${others}`,
      met: growth < 100 && Math.max(...waits) < 250,
    });
  } finally {
    await sandbox.dispose();
  }
}
