import type { Command } from 'commander';
import { machineNameIn } from '../../core/settings/index.ts';
import { openFolders } from '../../host/folders.ts';
import { diagnose } from './diagnose.ts';
import { printFindings } from './doctor.ts';
import { print, printJson, printTable } from './terminal.ts';

async function status({ json }: { json?: boolean }): Promise<void> {
  const { config, groups, host, findings } = await diagnose(openFolders());
  const machines = [
    { name: machineNameIn(config), platform: process.platform, groups: groups.map(({ name }) => name) },
  ];
  const problems = findings.filter((finding) => finding.status !== 'ok');
  if (json) return printJson({ host: host ?? null, machines, problems });

  printTable([
    ['MACHINE', 'PLATFORM', 'TOOLS'],
    ...machines.map(({ name, platform, groups }) => [name, platform, groups.join(', ') || 'none']),
  ]);
  if (host) {
    const clients = `${host.clients} ${host.clients === 1 ? 'client' : 'clients'}`;
    print(`\nHost: process ${host.pid}, version ${host.version}, ${host.memory_mb} MB, ${clients}`);
    for (const url of host.gateways) print(`Gateway: ${url}`);
  } else print('\nHost: not running');
  if (problems.length > 0) print('');
  printFindings(problems);
}

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('Show the machines, the host and any problems')
    .option('--json', 'Print JSON')
    .action(status);
}
