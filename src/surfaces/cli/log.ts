import type { Command } from 'commander';
import type { AuditEntry } from '../../core/audit-entry.ts';
import { type AuditFilter, readAudit } from '../../host/audit-log.ts';
import { openStore } from '../../host/store.ts';
import { operatorFolders } from './operator-only.ts';
import { positiveInteger } from './option-values.ts';
import { print, printJson, printTable } from './terminal.ts';

function rowOf({ at, name, via, machine, action, outcome, duration_ms, detail }: AuditEntry): string[] {
  return [
    at.replace(/\.\d+Z/, 'Z'),
    `${name} (${via})`,
    machine,
    action,
    outcome ?? 'unfinished',
    duration_ms === null ? '' : `${duration_ms} ms`,
    Object.entries(detail)
      .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
      .join(' '),
  ];
}

async function log({ json, ...filter }: AuditFilter & { json?: boolean }) {
  const entries = readAudit(openStore(await operatorFolders()), filter).reverse();
  if (json) printJson(entries);
  else if (entries.length === 0) print('No calls to show.');
  else printTable([['TIME', 'WHO', 'MACHINE', 'ACTION', 'OUTCOME', 'TOOK', 'DETAIL'], ...entries.map(rowOf)]);
}

export function addLogCommand(program: Command): void {
  program
    .command('log')
    .description('Show the audit log, newest last')
    .option('-n, --limit <n>', 'How many calls to show', positiveInteger, 100)
    .option('--name <name>', 'Only the calls of this token, or of "owner"')
    .option('--text <text>', 'Only the calls that mention this')
    .option('--failed', 'Only the calls that failed or were refused')
    .option('--json', 'Print JSON')
    .action(log);
}
