import { refKey, type SchemaSource } from './catalog.ts';
import type { Schema } from './manifest.ts';

/** A schema and all that apply with it through `$ref` and `allOf`; with `choices`, also those that may. */
export function partsOf(schema: Schema, source: SchemaSource, choices = false): Schema[] {
  if (!schema.$ref && !schema.allOf && !choices) return [schema];
  const parts = new Set<Schema>();
  const add = (part: Schema | undefined): void => {
    if (!part || parts.has(part)) return;
    parts.add(part);
    if (part.$ref) add(source.schema(refKey(part.$ref)));
    for (const key of choices ? (['allOf', 'anyOf', 'oneOf'] as const) : (['allOf'] as const)) part[key]?.forEach(add);
  };
  add(schema);
  return [...parts];
}
