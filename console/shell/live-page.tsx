import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';

export function LivePage({ state }: { state: ConsoleState }) {
  return <div class="live-slot">{state.machine}</div>;
}
