import './settings.css';
import type { ConsoleState } from '../../src/surfaces/console-api/messages.ts';
import { Sections } from '../shell/sections.tsx';
import { Devices } from './devices.tsx';
import { Policy } from './policy.tsx';
import { Profiles } from './profiles.tsx';
import { Status } from './status.tsx';
import { Tokens } from './tokens.tsx';

export function SettingsPage({ state }: { state: ConsoleState }) {
  return <Sections page="Settings" sections={{ Status, Policy, Tokens, Profiles, Devices }} state={state} />;
}
