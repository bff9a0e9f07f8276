import type { Socket } from 'node:net';
import { type IPty, spawn } from '@lydell/node-pty';
import type { Child, Launch } from './child.ts';
import { drain } from './drain.ts';
import { closeOnExec, isLineBuffered } from './linux.ts';
import { COLUMNS, ROWS, Screen } from './screen.ts';
import { TerminalInput } from './terminal-input.ts';

const BACKLOG_BYTES = 256 * 1024;
/** The kernel's line editor silently drops whatever is typed past this. */
const LINE_BYTES = 4095;
const END_OF_INPUT = '\x04';
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the arrow, Home and End keys
const CURSOR_KEYS = /\x1b\[([A-DHF])/g;

/** Starts a program on a pseudo-terminal, with stderr on the same screen as stdout. */
export function startOnTerminal(launch: Launch): Child {
  const { file, args, cwd, env } = launch;
  const pty = spawn(file, args, { cwd, env, name: 'xterm-256color', cols: COLUMNS, rows: ROWS });
  const { fd, _socket: socket } = pty as IPty & { fd: number; _socket: Socket };
  // Otherwise every later child, whoever owns it, would inherit this terminal.
  closeOnExec(fd);
  const input = new TerminalInput(fd, () => !socket.destroyed);
  const screen = new Screen(launch.newSpool(), {
    onChange() {
      if (screen.backlog < BACKLOG_BYTES) pty.resume();
      launch.onOutput();
    },
    onReply(reply) {
      if (input.pendingBytes < BACKLOG_BYTES) input.write(reply).catch(() => {});
    },
  });
  // UTF-8 at spawn made the line editor erase whole characters. Latin-1 now keeps every byte as it came.
  socket.setEncoding('latin1');
  pty.onData((data) => {
    screen.write(Buffer.from(data, 'latin1'));
    if (screen.backlog >= BACKLOG_BYTES) pty.pause();
  });
  // libuv takes a hang-up after a short read for the end, though a terminal may still hold more.
  socket.on('end', () => drain(fd, (bytes) => screen.write(bytes)));
  pty.onExit(({ exitCode, signal }) => screen.finish(() => launch.onExit(signal ? -signal : exitCode)));

  return {
    pid: pty.pid,
    stdout: screen,
    stderr: launch.newSpool(),
    get pendingBytes() {
      return input.pendingBytes;
    },
    async send(text, { enter, eof }) {
      const isTooLong = (line: string) => Buffer.byteLength(line) > LINE_BYTES;
      if (isLineBuffered(fd) && text.split(/[\r\n]/).some(isTooLong)) {
        throw new Error(`Its terminal takes lines of at most ${LINE_BYTES} bytes`);
      }
      let keys = text.replace(/\r?\n/g, '\r') + (enter ? '\r' : '');
      if (screen.wantsApplicationArrows) keys = keys.replace(CURSOR_KEYS, '\x1bO$1');
      // Within a line, the first Ctrl-D only hands over that line.
      if (eof) keys += END_OF_INPUT.repeat(keys === '' || keys.endsWith('\r') ? 1 : 2);
      await input.write(keys);
    },
    expectAnswer: (typed) => screen.expectAnswer(typed),
    dispose() {
      socket.destroy();
      screen.dispose();
    },
  };
}
