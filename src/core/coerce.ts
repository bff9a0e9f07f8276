import type { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const propertiesOf = (schema: JsonSchema) => (schema.properties ?? {}) as Record<string, JsonSchema>;

/** A union's alternatives, or the schema alone. */
export const variantsOf = (schema: JsonSchema): JsonSchema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ??
  (Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema]);

export const itemsOf = (schema: JsonSchema) =>
  (isRecord(schema.items) ? schema.items : (schema.prefixItems?.[0] ?? {})) as JsonSchema;

const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fromText(text: string, schema: JsonSchema): unknown {
  const word = text.trim().toLowerCase();
  if (word === '') return undefined;
  if (schema.enum) return schema.enum.find((choice) => String(choice).toLowerCase() === word) ?? text;
  if (schema.type === 'boolean') return BOOLEANS.get(word) ?? text;
  if (schema.type === 'number' || schema.type === 'integer') {
    return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/.test(word) ? Number(word) : text;
  }
  const parsed = parseJson(text);
  if (schema.type === 'object') return isRecord(parsed) ? coerce(parsed, schema) : text;
  if (Array.isArray(parsed)) return coerce(parsed, schema);
  // A comma may be part of a string, but never of a number.
  const itemType = itemsOf(schema).type;
  return coerce(itemType === 'number' || itemType === 'integer' ? text.split(',') : [text], schema);
}

function fits(value: unknown, { type, enum: choices }: JsonSchema): boolean {
  if (choices) return choices.includes(value as string);
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isRecord(value);
  return type === undefined || typeof value === (type === 'integer' ? 'number' : type);
}

/**
 * Reads a value as its sender meant it. Models, flags and variables all say `"5"` for 5, and `null` or `""`
 * for what they do not use. What cannot be read is left alone, for the schema to refuse.
 */
export function coerce(value: unknown, schema: JsonSchema): unknown {
  if (value === null || value === undefined) return undefined;
  const variants = variantsOf(schema);
  const fitting = variants.find((variant) => fits(value, variant));
  if (fitting?.type === 'array' && Array.isArray(value)) {
    return value.map((item) => coerce(item, itemsOf(fitting)));
  }
  if (fitting?.type === 'object' && isRecord(value)) {
    const properties = new Map(Object.entries(propertiesOf(fitting)));
    const others = isRecord(fitting.additionalProperties) ? fitting.additionalProperties : {};
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      coerce(item, properties.get(key) ?? others),
    ]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  if (fitting || typeof value === 'object') return value;
  for (const variant of variants) {
    const read =
      variant.type === 'string' && !variant.enum ? String(value) : fromText(String(value), variant);
    if (read === undefined || fits(read, variant)) return read;
  }
  return value;
}
