import './shell.css';
import { act, problem } from '../connection/act.ts';
import { connection, hostState } from '../connection/socket.ts';
import { LivePage } from './live-page.tsx';

export function Shell() {
  const state = hostState.value;
  return (
    <div class="shell">
      <header class="top-bar">
        <h1>handspan</h1>
        <p role="status">{problem.value ?? connection.value}</p>
        <button
          type="button"
          class="button primary danger"
          onClick={() => act('setPaused', { paused: !state?.paused })}
        >
          {state?.paused ? 'Resume' : 'Stop'}
        </button>
      </header>
      <main>{state && <LivePage state={state} />}</main>
    </div>
  );
}
