import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';
import { Sections } from '../shell/sections.tsx';
import { Calls } from './calls.tsx';
import { Processes } from './processes.tsx';
import { Recording } from './recording.tsx';

export function ActivityPage({ state }: { state: ConsoleState }) {
  return <Sections page="Activity" sections={{ Calls, Processes, Recording }} state={state} />;
}
