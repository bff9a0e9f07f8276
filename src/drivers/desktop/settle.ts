import { setTimeout as sleep } from 'node:timers/promises';
import type { DesktopDriver } from './driver.ts';
import type { Rect } from './geometry.ts';
import { isWorking } from './process-activity.ts';

/** Three frames without drawing. */
const QUIET_MS = 50;
/** A little over one frame: worth starting on a picture, which is kept if the quiet lasts. */
const LULL_MS = 20;
/** How long to expect a reaction while nothing has been drawn at all. */
const REACTION_MS = 300;
/** For a screen that is never quiet, such as a video. */
const LONGEST_MS = 1500;

const isCaret = ({ width, height }: Rect) => width <= 3 && height <= 64;

/** Follows what is drawn from now on. Create it before the input, or a quick reaction is missed. */
export class DrawingWatch {
  readonly stop: () => void;
  private drawnAt: number | undefined;

  constructor(
    private readonly driver: DesktopDriver,
    expectsReaction: boolean,
  ) {
    if (!expectsReaction) this.drawnAt = performance.now();
    this.stop = driver.screen.watch((area) => {
      if (!isCaret(area)) this.drawnAt = performance.now();
    });
  }

  /** Runs `take` on the settled screen: nothing is being drawn, and the active application is idle. */
  async settled<T>(take: () => Promise<T>, signal: AbortSignal): Promise<{ taken: T; settled: boolean }> {
    const start = performance.now();
    const isLate = () => performance.now() - start > LONGEST_MS;
    const quietFor = async (dueMs: () => number) => {
      for (;;) {
        const leftMs = Math.max(start, this.drawnAt ?? 0) + dueMs() - performance.now();
        if (leftMs <= 0 || isLate()) return;
        await sleep(Math.min(leftMs, LULL_MS), undefined, { signal });
      }
    };
    for (;;) {
      await quietFor(() => (this.drawnAt ? LULL_MS : REACTION_MS - QUIET_MS));
      const seen = this.drawnAt;
      const isCurrent = () => this.drawnAt === seen;
      const taking = take();
      const quiet = async () => {
        await quietFor(() => (!isCurrent() ? 0 : seen ? QUIET_MS : REACTION_MS));
        // An application that is busy, or short of a core, draws nothing either.
        while (isCurrent() && !isLate() && (await this.isBusy())) await sleep(LULL_MS, undefined, { signal });
      };
      const [taken] = await Promise.all([taking, quiet()]);
      if (isLate())
        return { taken: await take(), settled: isCurrent() && performance.now() - (seen ?? 0) > REACTION_MS };
      if (isCurrent()) return { taken, settled: true };
    }
  }

  private async isBusy(): Promise<boolean> {
    const pid = (await this.driver.windows.active())?.pid;
    const working = pid !== undefined && isWorking(pid);
    // This also brings in the reports of whatever it drew before it went idle.
    return !(await this.driver.inputHandled()) || working;
  }
}
