import type { Protocol } from 'devtools-protocol';
import type { Session } from '../../browser/cdp.ts';
import type { Fidelity } from '../source.ts';

/** Frames this close together are a burst. */
const BURST_MS = 100;
/** For a quarter of a second after an animation, the browser passes over changes elsewhere on the page. */
const AFTER_BURST_MS = 300;
/** A frame that seems older than this shows only that the clock was set back. */
const OVERTAKEN_SECONDS = 1;

/** Reports a tab's frames until the function returned is called. The last one is always the page as it is. */
export function startScreencast(
  session: Session,
  { width, quality }: Fidelity,
  onFrame: (frame: Protocol.Page.ScreencastFrameEvent) => void,
): () => void {
  const maxWidth = Number.isFinite(width) ? width : undefined;
  const start = () => session.post('Page.startScreencast', { format: 'jpeg', quality, maxWidth });
  const stop = () => session.post('Page.stopScreencast');
  let [drawnAt, cameAt] = [0, 0];
  let recheck: NodeJS.Timeout | undefined;

  const stopListening = session.on('Page.screencastFrame', (frame) => {
    session.post('Page.screencastFrameAck', { sessionId: frame.sessionId });
    const now = performance.now();
    clearTimeout(recheck);
    // The end of a burst can be dropped, and only a new start brings a frame for certain.
    if (now - cameAt < BURST_MS)
      recheck = setTimeout(() => {
        stop();
        start();
      }, AFTER_BURST_MS);
    cameAt = now;
    // Frames are encoded side by side, so a simple one can overtake the one before it.
    const { timestamp = drawnAt } = frame.metadata;
    if (timestamp < drawnAt && drawnAt - timestamp < OVERTAKEN_SECONDS) return;
    drawnAt = timestamp;
    onFrame(frame);
  });
  start();
  return () => {
    clearTimeout(recheck);
    stopListening();
    stop();
  };
}
