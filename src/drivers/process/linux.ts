// The system calls that Node does not offer.
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';

export const libc = koffi.load(null);

const pipe2 = libc.func('int pipe2(void *ends, int flags)');
const fcntl = libc.func('int fcntl(int fd, int command, ...)');
const prlimit = libc.func('int prlimit(int pid, int resource, const void *next, void *previous)');
const tcgetattr = libc.func('int tcgetattr(int fd, void *termios)');

const O_CLOEXEC = 0o2000000;
const F_SETFD = 2;
const FD_CLOEXEC = 1;
const RLIMIT_LOCKS = 10;
const ICANON = 2;

/** An error like those of Node's own system calls. */
export function systemError(errno: number): Error {
  const code = getSystemErrorName(-errno);
  return Object.assign(new Error(code), { code, errno: -errno });
}

export function openPipe(): { read: number; write: number } {
  const ends = new Int32Array(2);
  if (pipe2(ends, O_CLOEXEC) !== 0) throw systemError(koffi.errno());
  const [read = -1, write = -1] = ends;
  return { read, write };
}

export function closeOnExec(fd: number): void {
  fcntl(fd, F_SETFD, 'int', FD_CLOEXEC);
}

/** Whether the kernel, not the program, is editing the terminal's input line. */
export function isLineBuffered(terminalFd: number): boolean {
  const termios = new Uint32Array(16);
  const localModes = tcgetattr(terminalFd, termios) === 0 ? termios[3] : 0;
  return ((localModes ?? 0) & ICANON) !== 0;
}

/** The soft and hard limit on file locks, of a process that we may signal. Pid 0 is this process. */
export function lockLimitOf(pid: number): BigUint64Array | undefined {
  const limit = new BigUint64Array(2);
  return prlimit(pid, RLIMIT_LOCKS, null, limit) === 0 ? limit : undefined;
}

export function setLockLimit(limit: BigUint64Array): void {
  prlimit(0, RLIMIT_LOCKS, limit, null);
}
