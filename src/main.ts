#!/usr/bin/env node
// Picks a command and loads only that. The stdio client and action commands must start fast, so they
// never load the catalog: the host has it.
import { printError } from './surfaces/cli/terminal.ts';

/** The commands whose second word is not an action. */
const OPERATOR_COMMANDS = ['serve', 'token', 'status', 'log', 'doctor', 'login', 'stop', 'help'];

async function main(argv: string[]): Promise<unknown> {
  const [first, second, third] = argv;
  const tools = /^--tools[= ](.*)$/.exec(argv.length <= 2 ? argv.join(' ') : '')?.[1];
  if (first === undefined || tools !== undefined) {
    return (await import('./surfaces/stdio/stdio-client.ts')).runStdioClient(tools);
  }
  if (first === 'host' && process.send)
    return (await import('./surfaces/control/run-host.ts')).runDetachedHost();

  const isWord = (word: string | undefined) => word !== undefined && !word.startsWith('-') && word !== 'help';
  const wantsHelp = [third, argv.length % 2 === 1 && argv.at(-1)].some(
    (word) => word === '--help' || word === '-h',
  );
  if (isWord(first) && isWord(second) && !OPERATOR_COMMANDS.includes(first) && !wantsHelp) {
    return (await import('./surfaces/cli/run-action.ts')).runAction(argv);
  }
  return (await import('./surfaces/cli/program.ts')).createProgram().parseAsync(argv, { from: 'user' });
}

// Whoever was reading, such as `head`, has had enough.
process.stdout.on('error', () => process.exit());

main(process.argv.slice(2)).catch((error) => {
  printError(error);
  process.exit(1);
});
