import { setTimeout as sleep } from 'node:timers/promises';
import x11 from 'x11';
import { isWorking } from '../process-activity.ts';
import { until } from '../until.ts';
import { type Connection, ignoreClosedWindow } from './connection.ts';
import { focusedWindow } from './window-info.ts';

const MANAGER_MS = 2000;
const RECHECK_MS = 50;
/** How long a window that cannot be asked gets, if its process cannot be seen either. */
const UNSEEN_MS = 50;

/** Resolves once the input so far has been handled. False if the application did not answer in time. */
export type Barrier = (timeoutMs: number) => Promise<boolean>;

/** Clients handle events in order, so the answer to a later one shows that the input has been dealt with. */
export function createBarrier(x: Connection): Barrier {
  const { client } = x;
  const probe = x.createHiddenWindow(x11.eventMask.StructureNotify);
  // Answers to a ping are sent to the root: by GTK with the first mask, by Qt with the second.
  client.ChangeWindowAttributes(x.root, {
    eventMask: x11.eventMask.SubstructureNotify | x11.eventMask.StructureNotify,
  });
  let serial = 1;

  /** A window manager holds a click back while it moves the focus. A resize must queue there behind it. */
  function manager(): Promise<unknown> {
    const width = (++serial % 1000) + 2;
    client.ConfigureWindow(probe, { width });
    return x.event(
      (event) => event.name === 'ConfigureNotify' && event.wid === probe && event.width === width,
      MANAGER_MS,
    );
  }

  async function ping(window: number, timeoutMs: number): Promise<boolean> {
    const data = [x.atom('_NET_WM_PING'), ++serial, window];
    let answered = false;
    const answer = x.event(
      (event) => event.name === 'ClientMessage' && data.every((value, index) => event.data[index] === value),
      timeoutMs,
    );
    client.SendClientMessage(window, window, x.atom('WM_PROTOCOLS'), 32, data, 0);
    // A window that the input has closed will never answer.
    const closed = async () => {
      await sleep(RECHECK_MS);
      return until(async () => answered || (await focusedWindow(x)) !== window, timeoutMs - RECHECK_MS);
    };
    const handled = await Promise.race([answer, closed()]);
    answered = true;
    return handled === true;
  }

  /** For the likes of xterm: the events have been delivered, so once it sleeps it has read them. */
  async function asleep(pid: number | undefined, timeoutMs: number): Promise<boolean> {
    if (!pid) return sleep(UNSEEN_MS, true);
    let quietChecks = 0;
    await until(
      async () => {
        await x.sync();
        quietChecks = isWorking(pid) ? 0 : quietChecks + 1;
        return quietChecks === 3;
      },
      Math.min(timeoutMs, MANAGER_MS),
    );
    return true;
  }

  return async (timeoutMs) => {
    await manager();
    const window = await focusedWindow(x);
    if (!window) return true;
    const facts = await Promise.all([
      x.numbers(window, 'WM_PROTOCOLS'),
      x.numbers(window, '_NET_WM_PID'),
    ]).catch(ignoreClosedWindow);
    if (!facts) return true;
    const [protocols, [pid]] = facts;
    return protocols.includes(x.atom('_NET_WM_PING')) ? ping(window, timeoutMs) : asleep(pid, timeoutMs);
  };
}
