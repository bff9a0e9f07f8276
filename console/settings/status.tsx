import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';
import { useQuery } from '../connection/use-query.ts';
import { timeOf } from '../parts/format.ts';
import { Icon } from '../parts/icon.tsx';
import { Panel, Rows } from '../parts/panel.tsx';
import { ConnectAgent } from '../shell/connect-agent.tsx';

const LOOKS = {
  problem: { order: 0, tone: 'bad', icon: 'cross' },
  warning: { order: 1, tone: 'warn', icon: 'alert' },
  ok: { order: 2, tone: 'ok', icon: 'check' },
} as const;

function Health({ state }: { state: ConsoleState }) {
  const { data, error, reload } = useQuery('doctor', {});
  const worstFirst = data?.toSorted((one, other) => LOOKS[one.status].order - LOOKS[other.status].order);
  return (
    <Panel
      title="Health"
      about={`handspan ${state.version} on ${state.machine}`}
      controls={
        <button type="button" class="button" onClick={reload}>
          Check again
        </button>
      }
    >
      <Rows of={{ data: worstFirst, error }} none="Nothing was checked.">
        {({ area, status, message, fix }) => (
          <li key={area + message} class="row finding">
            <span class={`toned ${LOOKS[status].tone}`} role="img" aria-label={status}>
              <Icon name={LOOKS[status].icon} />
            </span>
            <strong>{area}</strong>
            <div class="grow">
              <p>{message}</p>
              {fix && <p class="fix">{fix}</p>}
            </div>
          </li>
        )}
      </Rows>
    </Panel>
  );
}

export function Status({ state }: { state: ConsoleState }) {
  return (
    <>
      <Health state={state} />
      <Panel title="Agents">
        <Rows of={{ data: state.agents }} none="No agent is connected.">
          {({ agent, name, via, last_seen }) => (
            <li key={agent} class="row">
              <span class="dot ok" />
              <div class="grow">
                <strong>{name}</strong>
                <p class="muted small">
                  {agent} · over {via} · last seen {timeOf(last_seen)}
                </p>
              </div>
            </li>
          )}
        </Rows>
      </Panel>
      <ConnectAgent state={state} />
    </>
  );
}
