import { useEffect, useRef, useState } from 'preact/hooks';
import type { PageDialog as Dialog } from '../../src/surfaces/console-api/live/messages.ts';
import type { Link } from './link.ts';

const LEAVING = 'Leave this page? Changes that you made may not be saved.';

/** A page's alert, confirm or prompt, which the browser draws outside the picture. */
export function PageDialog({ link, dialog, takenOver }: { link: Link; dialog: Dialog; takenOver: boolean }) {
  const { kind, message, defaultText } = dialog;
  const [text, setText] = useState(defaultText);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (takenOver) form.current?.querySelector<HTMLElement>('input, .primary')?.focus();
  }, [takenOver]);
  const answer = (accept: boolean) => (event: Event) => {
    event.preventDefault();
    link.send({ type: 'dialog', accept, text });
  };
  return (
    <div
      class="live-dialog"
      role="alertdialog"
      aria-labelledby="live-dialog-title"
      aria-describedby="live-dialog-message"
    >
      <form
        ref={form}
        onSubmit={answer(true)}
        onKeyDown={(event) => event.key === 'Escape' && answer(false)(event)}
      >
        <strong id="live-dialog-title">The page says</strong>
        <p id="live-dialog-message">{kind === 'beforeunload' ? LEAVING : message}</p>
        {takenOver && kind === 'prompt' && (
          <input
            class="field"
            aria-label="Your answer to the page"
            autocomplete="off"
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        )}
        {takenOver ? (
          <div>
            {kind !== 'alert' && (
              <button type="button" class="button" onClick={answer(false)}>
                Cancel
              </button>
            )}
            <button type="submit" class="button primary">
              OK
            </button>
          </div>
        ) : (
          <p class="muted">It waits for the agent, or for you once you have control.</p>
        )}
      </form>
    </div>
  );
}
