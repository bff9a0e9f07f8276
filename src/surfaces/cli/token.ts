import { type Command, InvalidArgumentError, Option } from 'commander';
import ms from 'ms';
import { catalog } from '../../actions/catalog.ts';
import { OWNER } from '../../host/callers.ts';
import { openStore } from '../../host/store.ts';
import { hasExpired, type Token, type TokenScope, Tokens } from '../../host/tokens.ts';
import { parseRules, splitList } from '../../policy/grants.ts';
import { askOnce, findHost } from '../control/client.ts';
import { operatorFolders } from './operator-only.ts';
import { positiveInteger } from './option-values.ts';
import { print, printJson, printTable } from './terminal.ts';

interface CreateOptions extends Pick<TokenScope, 'maxChars' | 'space'> {
  allow?: string[];
  deny?: string[];
  machines?: string[];
  user?: string;
  expires?: number;
}

function simpleName(value: string): string {
  if (/^[\p{L}\d][\p{L}\d._@-]{0,63}$/u.test(value) && value.toLowerCase() !== OWNER) return value;
  throw new InvalidArgumentError(`Use up to 64 letters, digits and ._@- characters, and not "${OWNER}".`);
}

function duration(value: string): number {
  const milliseconds = /[a-z]$/i.test(value) ? ms(value as ms.StringValue) : undefined;
  if (milliseconds && milliseconds > 0 && milliseconds <= ms('100y')) return Math.ceil(milliseconds);
  throw new InvalidArgumentError('Give a number and a unit, such as 90s, 30m, 12h or 7d.');
}

/** A repeated flag adds to the list: dropping an earlier --deny would grant more than was asked. */
function list(value: string, earlier: string[] = []): string[] {
  const items = splitList(value);
  if (items.length === 0) throw new InvalidArgumentError('The list is empty.');
  return [...earlier, ...items];
}

const openTokens = async () => new Tokens(openStore(await operatorFolders()));

async function create(name: string, { allow = ['*'], deny = [], user, expires, ...rest }: CreateOptions) {
  const grant = { allow: parseRules(allow, catalog, '--allow'), deny: parseRules(deny, catalog, '--deny') };
  const expiresAt = expires && Date.now() + expires;
  print(
    (await openTokens()).create({ name, scope: { grant, ...rest }, user: user?.toLowerCase(), expiresAt }),
  );
}

function describe(token: Token) {
  const { grant, machines, maxChars, space } = token.scope;
  return {
    name: token.name,
    ...grant,
    machines: machines ?? null,
    user: token.user ?? null,
    max_chars: maxChars ?? null,
    space: space ?? null,
    created: new Date(token.createdAt).toISOString(),
    expires: token.expiresAt ? new Date(token.expiresAt).toISOString() : null,
    expired: hasExpired(token),
  };
}

async function show({ json }: { json?: boolean }) {
  const tokens = (await openTokens()).list().map(describe);
  if (json) return printJson(tokens);
  if (tokens.length === 0) return print('No tokens. Make one with: handspan token create NAME');
  printTable([
    ['NAME', 'ALLOW', 'DENY', 'MACHINES', 'USER', 'EXPIRES'],
    ...tokens.map(({ name, allow, deny, machines, user, expires, expired }) => [
      name,
      allow.join() || '-',
      deny.join() || '-',
      machines?.join() ?? 'all',
      user ?? '-',
      expired ? 'expired' : (expires ?? 'never'),
    ]),
  ]);
}

async function revoke(name: string) {
  const folders = await operatorFolders();
  const id = new Tokens(openStore(folders)).revoke(name);
  const host = await findHost(folders);
  if (host) await askOnce(host, 'endCredential', { id });
  print(`Revoked ${name}.`);
}

export function addTokenCommands(program: Command): void {
  const token = program.command('token').description('Create, list and revoke the tokens of HTTP clients');
  token
    .command('create')
    .description('Print a new token, once')
    .argument('<name>', 'What to call it in the log', simpleName)
    .option('--allow <list>', 'Groups or group:action names that it may run (default: all)', list)
    .option('--deny <list>', 'Groups or group:action names that it may not run', list)
    .option('--machines <list>', 'The machines that it may use (default: all)', list)
    .option('--user <name>', "Give it this user's own browser profile", simpleName)
    .option('--expires <duration>', 'Such as 12h or 30d (default: never)', duration)
    .option('--max-chars <n>', "The bound on each result's text", positiveInteger)
    .addOption(
      new Option('--space <space>', 'What desktop coordinates count in').choices(['screenshot', 'screen']),
    )
    .action(create);
  token.command('list').description('List the tokens').option('--json', 'Print JSON').action(show);
  token
    .command('revoke')
    .description('End a token, with its open streams, calls and processes')
    .argument('<name>')
    .action(revoke);
}
