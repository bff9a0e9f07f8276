import type { Command } from 'commander';
import { openFolders } from '../../host/folders.ts';
import { type Diagnosis, diagnose } from './diagnose.ts';
import { printJson, printTable } from './terminal.ts';

export function printFindings(findings: Diagnosis['findings']): void {
  printTable(
    findings.flatMap(({ status, area, message, fix }) => [
      [status, area, message],
      ...(fix ? [['', '', fix]] : []),
    ]),
  );
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const { findings } = await diagnose(openFolders());
  if (json) printJson(findings);
  else printFindings(findings);
  if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('Find faults and say how to fix them')
    .option('--json', 'Print JSON')
    .action(doctor);
}
