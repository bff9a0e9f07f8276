import type { Tool } from '@modelcontextprotocol/server';
import type { Action, Group } from '../../core/action.ts';
import { isRecord, itemsOf, type JsonSchema, propertiesOf, variantsOf } from '../../core/coerce.ts';
import { commonInput, parametersOf } from '../../core/parameters.ts';

export const toolNameOf = (group: Group) => `remote_${group.name}`;

/**
 * One plain schema for a parameter that several actions, or the arms of a union, define. It uses only the
 * keywords that every client accepts. Mixed types become a string, which `invoke` reads as any of them.
 */
function flatten(definitions: JsonSchema[]): JsonSchema {
  const variants = definitions.flatMap(variantsOf).filter(({ type }) => type !== 'null');
  const types = new Set(variants.map(({ type }) => type ?? 'string'));
  if (types.has('number')) types.delete('integer');
  const [type] = types.size === 1 ? types : ['string' as const];
  if (type === 'array') return { type, items: flatten(variants.map(itemsOf)) };
  if (type === 'object') {
    const [{ required, additionalProperties, ...object }] = variants as [JsonSchema];
    const properties = Object.entries(propertiesOf(object)).map(([name, schema]) => [
      name,
      flatten([schema]),
    ]);
    if (properties.length > 0) return { type, properties: Object.fromEntries(properties), required };
    return isRecord(additionalProperties)
      ? { type, additionalProperties: flatten([additionalProperties]) }
      : { type };
  }
  const isChoice = type === 'string' && variants.every((variant) => variant.enum);
  return isChoice
    ? { type, enum: [...new Set(variants.flatMap((variant) => variant.enum ?? []))] }
    : { type };
}

function briefSignature(action: Action, common: readonly string[] = []): string {
  const names = parametersOf(action.input)
    .filter(({ name }) => !common.includes(name))
    .map(({ name, required }) => (required ? name : `${name}?`));
  return `${action.name}(${names.join(',')})${action.hint ? ` ${action.hint}` : ''}`;
}

function buildTool(group: Group): Tool {
  const definitions = new Map<string, JsonSchema[]>();
  for (const input of [...group.actions.map((action) => action.input), commonInput]) {
    for (const { name, schema } of parametersOf(input)) {
      definitions.set(name, [...(definitions.get(name) ?? []), schema]);
    }
  }
  const parameters = [...definitions].map(([name, schemas]) => [
    name,
    { ...flatten(schemas), description: group.hints[name] },
  ]);
  const action = { type: 'string', enum: group.actions.map(({ name }) => name) };
  const schema = {
    type: 'object',
    properties: { action, ...Object.fromEntries(parameters) },
    required: ['action'],
  };
  const readOnlyHint = group.actions.every(({ effect }) => effect === 'read');
  return {
    name: toolNameOf(group),
    description: [group.description, ...group.actions.map((each) => briefSignature(each, group.common))].join(
      '\n',
    ),
    // Through JSON, to drop the keys that are undefined.
    inputSchema: JSON.parse(JSON.stringify(schema)),
    annotations: { title: group.title, readOnlyHint, destructiveHint: !readOnlyHint, openWorldHint: true },
  };
}

const built = new Map<string, Tool>();

/** The MCP tool for a group, narrowed to the actions that it holds. */
export function toolOf(group: Group): Tool {
  const key = `${group.name}:${group.actions.map(({ name }) => name)}`;
  const tool = built.get(key) ?? buildTool(group);
  built.set(key, tool);
  return tool;
}
