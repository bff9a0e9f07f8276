import { readFileSync } from 'node:fs';

function statusField(pid, name) {
  try {
    return new RegExp(`^${name}:\\s+(\\S+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}

/** A zombie counts as dead: containers often have no init that reaps orphans. */
export const isAlive = (pid) => ![undefined, 'Z'].includes(statusField(pid, 'State'));

export const residentMb = (pid) => (Number(statusField(pid, 'VmRSS')) * 1024) / 1e6;

export const peakResidentMb = (pid) => (Number(statusField(pid, 'VmHWM')) * 1024) / 1e6;
