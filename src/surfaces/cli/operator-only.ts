import { ActionError } from '../../core/errors.ts';
import type { Folders } from '../../core/service.ts';
import { startedBy } from '../../host/child-mark.ts';
import { openFolders } from '../../host/folders.ts';
import { findHost } from '../control/client.ts';
import { processStatus } from './process-status.ts';

const parentOf = (pid: number) => Number(processStatus(pid, 'PPid'));

function descendsFrom(ancestor: number): boolean {
  for (let pid = process.ppid; pid > 0; pid = parentOf(pid)) if (pid === ancestor) return true;
  return false;
}

/**
 * Opens the folders for a command that is the person's alone. It refuses under the host, so that an agent
 * does not mint itself a token. The mark catches an orphaned process, the ancestry one that cleared the mark.
 */
export async function operatorFolders(): Promise<Folders> {
  const folders = openFolders();
  const host = await findHost(folders);
  host?.channel.close();
  // A container's first process is everyone's ancestor.
  const isDescendant = host !== undefined && host.welcome.pid !== 1 && descendsFrom(host.welcome.pid);
  if (!isDescendant && startedBy(folders, process.env) === undefined) return folders;
  throw new ActionError('operator_only', {
    message: 'This command is for the person, and does not run under a process that an agent started.',
    next: 'Run it in a terminal of your own.',
  });
}
