import type { Place } from '../../../core/live.ts';
import type { Point } from '../../browser/page/aim.ts';
import type { Size, Tab } from '../../browser/tab.ts';
import type { Capture, Fidelity, Hands, LiveSource, Patch } from '../source.ts';
import { TabHands } from './tab-hands.ts';

/** A browser tab, through the browser's own screencast. It sends a frame only when the page has been drawn. */
export class TabSource implements LiveSource {
  /** The viewport in the last frame, in CSS pixels. */
  private shown: Size | undefined;

  constructor(readonly tab: Tab) {}

  capture({ width, quality }: Fidelity, onChange: (change: 'all') => void): Capture {
    const { session } = this.tab;
    let frame: string | undefined;
    let patch: Patch | undefined;
    const stopListening = session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      // The browser drops frames while any are unanswered, and the last of a burst could be among them.
      session.post('Page.screencastFrameAck', { sessionId });
      this.shown = { width: metadata.deviceWidth, height: metadata.deviceHeight };
      frame = data;
      patch = undefined;
      onChange('all');
    });
    const maxWidth = Number.isFinite(width) ? width : undefined;
    session.post('Page.startScreencast', { format: 'jpeg', quality, maxWidth });
    return {
      async read() {
        if (frame === undefined) return [];
        patch ??= { jpeg: Buffer.from(frame, 'base64') };
        return [patch];
      },
      stop() {
        stopListening();
        session.post('Page.stopScreencast');
      },
    };
  }

  hands(): Hands {
    return new TabHands(this.tab, () => this.shown ?? this.tab.viewport);
  }

  placeOf({ x, y }: Point): Place | undefined {
    return this.shown && { x: x / this.shown.width, y: y / this.shown.height };
  }
}
