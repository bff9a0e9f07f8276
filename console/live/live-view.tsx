import './live.css';
import { useSignal } from '@preact/signals';
import { useEffect, useMemo } from 'preact/hooks';
import { AddressBar } from './address-bar.tsx';
import { Glyph } from './glyph.tsx';
import { Link } from './link.ts';
import { Options } from './options.tsx';
import { PageDialog } from './page-dialog.tsx';
import { Picture } from './picture.tsx';
import { SurfaceSwitch, TabStrip } from './sources.tsx';
import { TypingBar } from './typing-bar.tsx';

interface Props {
  takenOver: boolean;
  onTakeOver(): void;
  onHandBack(): void;
}

function Status({ link, takenOver, hasKeyboard }: { link: Link; takenOver: boolean; hasKeyboard: boolean }) {
  const view = link.view.value;
  if (!takenOver)
    return view?.pin ? 'Pinned. The view stays here when the agent moves on.' : 'Following the agent.';
  if (!hasKeyboard) {
    return (
      <>
        <strong>You have control.</strong> Agents wait.
      </>
    );
  }
  return (
    <>
      <strong>Your keys go to the {view?.surface}.</strong> <kbd>Shift</kbd> <kbd>Esc</kbd> takes them back.
    </>
  );
}

export function LiveView({ takenOver, onTakeOver, onHandBack }: Props) {
  const link = useMemo(() => new Link(), []);
  useEffect(() => link.start(), [link]);
  const hasKeyboard = useSignal(false);
  const isZoomed = useSignal(false);
  const view = link.view.value;
  return (
    <div class="live" data-taken-over={takenOver} data-keyboard={takenOver && hasKeyboard.value}>
      <div class="live-bar">
        <SurfaceSwitch link={link} />
        <TabStrip link={link} />
        <Options link={link} isZoomed={isZoomed} />
        <button
          type="button"
          class="button primary live-control"
          onClick={takenOver ? onHandBack : onTakeOver}
        >
          <Glyph name={takenOver ? 'forward' : 'pointer'} />
          {takenOver ? 'Hand back' : 'Take over'}
        </button>
      </div>
      {view?.surface !== 'desktop' && <AddressBar link={link} takenOver={takenOver} />}
      <div class="live-stage">
        <Picture link={link} takenOver={takenOver} hasKeyboard={hasKeyboard} isZoomed={isZoomed.value} />
        {view?.dialog && (
          <PageDialog
            key={JSON.stringify(view.dialog)}
            link={link}
            dialog={view.dialog}
            takenOver={takenOver}
          />
        )}
        <p class="live-problem" role="alert">
          {link.problem}
        </p>
      </div>
      <div class="live-foot">
        <p id="live-status" class="live-status" role="status">
          <Status link={link} takenOver={takenOver} hasKeyboard={hasKeyboard.value} />
        </p>
        {view?.pin && (
          <button type="button" class="button quiet" onClick={() => link.pin(null)}>
            Follow the agent
          </button>
        )}
        {takenOver && <TypingBar link={link} />}
      </div>
    </div>
  );
}
