import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';
import { problem } from '../connection/act.ts';
import { connection } from '../connection/socket.ts';
import { timeOf } from '../parts/format.ts';

export function Banners({ state, isOnLivePage }: { state: ConsoleState; isOnLivePage: boolean }) {
  const dismiss = () => {
    problem.value = undefined;
  };
  return (
    <div class="banners" role="status">
      {connection.value === 'offline' && (
        <p class="banner bad">
          <strong>Offline.</strong> What you see may be out of date, and no button reaches the host.
          Reconnecting…
        </p>
      )}
      {state.paused && (
        <p class="banner bad">
          <strong>All agents are halted.</strong> Nothing runs on this machine until you resume.
        </p>
      )}
      {state.takeover_since !== null && !isOnLivePage && (
        <p class="banner warn">
          <strong>You have had the screen since {timeOf(state.takeover_since)}.</strong> Agents wait for it.{' '}
          <a href="#/live">Show the screen</a>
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
