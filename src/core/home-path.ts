import { homedir } from 'node:os';

/** Expands a leading `~`, as a shell would. */
export function expandHome(path: string, home = homedir()): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}
