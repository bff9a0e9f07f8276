import { isDeepStrictEqual } from 'node:util';
import type { Tuning } from '../../core/live.ts';
import type { LiveSettings } from '../../core/settings/live.ts';
import { merge } from './change.ts';
import type { Change, Fidelity, Patch } from './source.ts';

/** Frames sent and not yet drawn. With no more than this on the way, a slow viewer is never far behind. */
const WINDOW = 2;
/** A frame that takes longer to be drawn, with more waiting behind it, shows that the viewer cannot keep up. */
const SLOW_MS = 250;
/** A pause earns this much, so that a key's echo is not held back behind a caret's blink. */
const BURST_MS = 70;
const SHARP_QUALITY = 92;
/** Shares of the quality and the width, from the best down. */
const STEPS = [1, 0.75, 0.55];

/** One viewer's end of a feed: what it has yet to see, and how much it can take. */
export class Outlet {
  /** What has changed since its last frame. However far it falls behind, this is all that is kept. */
  unseen: Change | undefined;
  tuning: Tuning = { quality: 'auto', frameRate: null, width: 1280 };
  private readonly sentAt: number[] = [];
  private last: Patch | undefined;
  private paidUntil = 0;
  private step = 0;

  constructor(
    private readonly settings: LiveSettings,
    private readonly send: (patch: Patch) => void,
  ) {}

  get fidelity(): Fidelity {
    const { quality, width } = this.tuning;
    if (quality === 'sharp') return { width: Number.POSITIVE_INFINITY, quality: SHARP_QUALITY };
    const share = STEPS.at(quality === 'light' ? -1 : this.step) ?? 1;
    return { width: Math.ceil(width * share), quality: Math.ceil(this.settings.quality * share) };
  }

  /** When it can take its next frame: never, while it has nothing to see or no room. */
  get dueAt(): number {
    return this.unseen && this.sentAt.length < WINDOW ? this.paidUntil : Number.POSITIVE_INFINITY;
  }

  /** It has begun to watch something else. */
  reset(): void {
    this.unseen = 'all';
    this.last = undefined;
  }

  note(change: Change): void {
    this.unseen = merge(this.unseen, change);
  }

  deliver(patches: Patch[]): void {
    const now = performance.now();
    for (const patch of patches) {
      // Much that is drawn again looks the same.
      if (this.last?.jpeg.equals(patch.jpeg) && isDeepStrictEqual(this.last.place, patch.place)) continue;
      this.last = patch;
      this.sentAt.push(now);
      this.send(patch);
    }
    const allowed = this.settings.frame_rate;
    const rate = Math.min(allowed, this.tuning.frameRate ?? allowed);
    this.paidUntil = Math.max(this.paidUntil, now - BURST_MS) + 1000 / rate;
  }

  drawn(): void {
    const now = performance.now();
    const isSlow = now - (this.sentAt.shift() ?? now) > SLOW_MS && this.unseen !== undefined;
    if (isSlow) this.step = Math.min(this.step + 1, STEPS.length - 1);
  }

  /** The picture has come to rest, so there is time to send it at its best. */
  rested(): void {
    if (this.sentAt.length === 0) this.step = 0;
  }
}
