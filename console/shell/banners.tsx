import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';
import { problem } from '../connection/act.ts';
import { connection } from '../connection/socket.ts';
import { timeOf } from '../parts/format.ts';
import { isScreenShown } from './route.ts';

export function Banners({ state }: { state: ConsoleState }) {
  const dismiss = () => {
    problem.value = undefined;
  };
  return (
    <div class="banners" role="status">
      {connection.value === 'offline' && (
        <p class="banner bad">
          <strong>Offline.</strong> What you see may be out of date, and no button reaches the host.
          Reconnecting… If the host has ended, run <code>handspan console</code>.
        </p>
      )}
      {state.paused && (
        <p class="banner bad">
          <strong>All agents are halted.</strong> Nothing runs on this machine until you resume.
        </p>
      )}
      {state.takeover_since !== null && !isScreenShown.value && (
        <p class="banner warn">
          <strong>You have had the screen since {timeOf(state.takeover_since)}.</strong> Agents wait until you
          give it back, under Live.
        </p>
      )}
      {problem.value && (
        <div class="banner bad cluster">
          <p class="grow">{problem.value}</p>
          <button type="button" class="button" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
