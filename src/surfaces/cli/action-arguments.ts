import type { Action } from '../../core/action.ts';
import { type JsonSchema, variantsOf } from '../../core/coerce.ts';
import { ActionError } from '../../core/errors.ts';
import { commonInput, parametersOf } from '../../core/parameters.ts';
import { findAction } from '../../machine/find-action.ts';

export interface ActionArguments {
  group: string;
  args: Record<string, unknown>;
  json: boolean;
  /** Where to save a picture. */
  output?: string;
}

export const flagOf = (parameter: string) => `--${parameter.replaceAll('_', '-')}`;

const usage = (message: string, ...command: string[]) =>
  new ActionError('usage', {
    message,
    next: `For help, run: ${['handspan', ...command, '--help'].join(' ')}`,
  });

function lookUp(group: string, name: string | undefined): Action {
  try {
    return findAction(group, name);
  } catch (error) {
    throw (error as ActionError).code === 'unknown_group'
      ? usage(`There is no command called ${group}.`)
      : usage(`${group} has no action called ${name}.`, group);
  }
}

/** A flag given again adds to a list, or a `KEY=VALUE` to a map. JSON is left for `invoke` to read. */
function withValue(earlier: unknown, value: string, { type }: JsonSchema): unknown {
  if (type === 'array' && earlier !== undefined) return [earlier, value].flat();
  const pair = type === 'object' ? /^([^{=]+)=(.*)$/s.exec(value) : null;
  return pair ? { ...(earlier as object), [pair[1] as string]: pair[2] } : value;
}

/**
 * Reads `GROUP ACTION --param value …`. A flag that takes a value takes the next word, whatever it looks
 * like, so `--args -la` and `--text --json` mean what they say.
 */
export function parseActionArguments([group = '', name, ...words]: string[]): ActionArguments {
  const action = lookUp(group, name);
  const command = `${group} ${action.name}`;
  const schemas = new Map<string, JsonSchema>([
    ['json', { type: 'boolean' }],
    ['save_image', { type: 'string' }],
    ...[commonInput, action.input].flatMap(parametersOf).map(({ name, schema }) => [name, schema] as const),
  ]);
  const values: Record<string, unknown> = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--help' || word === '-h') throw new ActionError('help_wanted', { message: command });
    const [, flag, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag === undefined) throw usage(`Expected a --flag, not ${JSON.stringify(word)}.`, command);
    const key = flag.replaceAll('-', '_');
    const negated = key.replace(/^no_/, '');
    const schema = schemas.get(key);
    if (!schema && schemas.get(negated)?.type === 'boolean' && attached === undefined) {
      values[negated] = false;
      continue;
    }
    if (!schema) throw usage(`${command} has no flag --${flag}.`, command);
    const isSwitch =
      variantsOf(schema).some(({ type }) => type === 'boolean') && (words[0]?.startsWith('-') ?? true);
    const value = attached ?? (isSwitch ? 'true' : words.shift());
    if (value === undefined) throw usage(`--${flag} needs a value.`, command);
    if (key in values && schema.type !== 'array' && schema.type !== 'object') {
      throw usage(`--${flag} is given twice.`, command);
    }
    values[key] = withValue(values[key], value, schema);
  }
  const { json, save_image, ...args } = values;
  return {
    group,
    args: { ...args, action: action.name },
    json: json === 'true',
    output: save_image as string | undefined,
  };
}
