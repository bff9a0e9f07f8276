import { readdirSync, readFileSync } from 'node:fs';
import { isAlive } from '../support/processes.ts';

const procFile = (pid, name) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
};

/** Every process of the browsers whose profile lies in this folder. */
export const browserProcesses = (folder) =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), command: procFile(name, 'cmdline').replaceAll('\0', ' ') }))
    .filter(({ pid, command }) => command.includes(`--user-data-dir=${folder}`) && isAlive(pid));

export const mainProcess = (folder) =>
  browserProcesses(folder).find(({ command }) => !command.includes('--type='));
