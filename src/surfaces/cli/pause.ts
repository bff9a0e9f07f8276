import type { Command } from 'commander';
import { openStore } from '../../host/store.ts';
import { writeValue } from '../../host/stored-values.ts';
import { askOnce, findHost } from '../control/client.ts';
import { operatorFolders } from './operator-only.ts';
import { print } from './terminal.ts';

async function setPaused(paused: boolean): Promise<void> {
  const folders = await operatorFolders();
  const tellHost = async () => {
    const host = await findHost(folders);
    if (host) await askOnce(host, 'setPaused', { paused });
    return host;
  };
  if (!(await tellHost())) {
    writeValue(openStore(folders), 'paused', String(paused));
    // One may have started meanwhile, and read the old value.
    await tellHost();
  }
  print(paused ? 'All agents are halted. To let them go on, run: handspan resume' : 'Agents may go on.');
}

export function addPauseCommands(program: Command): void {
  program
    .command('pause')
    .description('Halt all agents on this machine, across restarts')
    .action(() => setPaused(true));
  program
    .command('resume')
    .description('Let them go on, and end any takeover')
    .action(() => setPaused(false));
}
