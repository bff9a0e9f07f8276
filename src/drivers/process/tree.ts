// Finds all that a command started. Each command gets a unique tag as its limit on file locks, which Linux
// has not enforced since 2.4. A limit is inherited through setsid, a double fork and `env -i`, where process
// groups, parent links and environment variables each lose the trail.
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockLimitOf, setLockLimit } from './linux.ts';

const KILL_MS = 3000;

export type Tag = bigint;

type Tags = Pick<ReadonlySet<Tag>, 'has'>;

/** The high bits of every tag that this host gives out. */
export const HOST_MARK = BigInt(randomInt(2 ** 20, 2 ** 30));
let lastTag = HOST_MARK << 32n;

export const newTag = (): Tag => ++lastTag;

export const tagsOfHost = (mark: bigint): Tags => ({ has: (tag) => mark > 0n && tag >> 32n === mark });

/** `start` must fork before it returns. */
export function startTagged<T>(tag: Tag, start: () => T): T {
  const own = lockLimitOf(0);
  if (!own) return start();
  setLockLimit(own.with(0, tag));
  try {
    return start();
  } finally {
    setLockLimit(own);
  }
}

const allPids = () => readdirSync('/proc').map(Number).filter(Number.isInteger);

/** Nothing for a process that has ended, reaped or not. */
function parentOf(pid: number): number | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    // A process whose first thread has exited shows as a zombie while its other threads run on.
    const hasEnded = (fields[0] === 'Z' || fields[0] === 'X') && Number(fields[17]) <= 1;
    return hasEnded ? undefined : Number(fields[1]);
  } catch {
    return undefined;
  }
}

const tagOf = (pid: number): Tag => lockLimitOf(pid)?.[0] ?? 0n;

/** Those of the tags that some process still bears. */
export function aliveTags(tags: Tags): Set<Tag> {
  const bearers = allPids().filter((pid) => tags.has(tagOf(pid)) && parentOf(pid) !== undefined);
  return new Set(bearers.map(tagOf));
}

/** The tagged and the known, with their descendants: `sudo` hides a tag, and another handspan replaces it. */
function liveMembers(tags: Tags, known: number[]): number[] {
  const pids = allPids();
  const members = new Set([...known, ...pids.filter((pid) => tags.has(tagOf(pid)))]);
  if (members.size === 0) return [];
  const parents = new Map(pids.map((pid) => [pid, parentOf(pid)]));
  for (const member of members) {
    for (const [pid, parent] of parents) if (parent === member) members.add(pid);
  }
  return [...members].filter((pid) => parents.get(pid) !== undefined);
}

function signalEach(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended, or is another user's.
    }
  }
}

/** Freezes the trees, parents first so that no shell sees its job stop. Returns the function that thaws them. */
export function freezeTrees(tags: Tags, leaders: number[]): () => void {
  const frozen: number[] = [];
  for (;;) {
    const fresh = liveMembers(tags, leaders).filter((pid) => !frozen.includes(pid));
    if (fresh.length === 0) return () => signalEach(frozen.reverse(), 'SIGCONT');
    signalEach(fresh, 'SIGSTOP');
    frozen.push(...fresh);
  }
}

/** Looks again after each round, since a process can fork between being found and being killed. */
export async function killTrees(
  tags: Tags,
  leaders: number[],
): Promise<{ found: boolean; survivors: number[] }> {
  const deadline = performance.now() + KILL_MS;
  let members = liveMembers(tags, leaders);
  const found = members.length > 0;
  for (let pauseMs = 1; members.length > 0 && performance.now() < deadline; pauseMs *= 1.5) {
    signalEach(members, 'SIGKILL');
    await sleep(pauseMs);
    members = liveMembers(tags, members);
  }
  return { found, survivors: members };
}
