import { own } from './json.ts';
import type { ContractHead, Manifest, Schema, Service, Tool } from './manifest.ts';

/** One contract's part of a manifest, read on demand, so that a call can load one tool and not all. */
export interface Catalog {
  contract: ContractHead;
  services: Record<string, Service>;
  names(): string[];
  tool(name: string): Tool | undefined;
  /** The target of `#/$defs/KEY`. */
  schema(key: string): Schema | undefined;
}

/** Anything that can follow a `$ref`. */
export type SchemaSource = Pick<Catalog, 'schema'>;

/** The shared schemas of a whole manifest. */
export function schemasOf(manifest: Manifest): SchemaSource {
  return { schema: (key) => own(manifest.schemas, key) };
}

/** The catalog of one contract of a manifest in memory. */
export function catalogOf(manifest: Manifest, name: string): Catalog {
  const found = own(manifest.contracts, name);
  if (!found)
    throw new Error(`There is no contract "${name}". There are: ${Object.keys(manifest.contracts).join(', ')}.`);
  const { tools, ...contract } = found;
  const used = new Set(Object.values(tools).map((tool) => tool.service));
  return {
    contract,
    services: Object.fromEntries(Object.entries(manifest.services).filter(([service]) => used.has(service))),
    names: () => Object.keys(tools),
    tool: (tool) => own(tools, tool),
    ...schemasOf(manifest),
  };
}

/** Every tool of a catalog. */
export function toolsOf(catalog: Catalog): Tool[] {
  return catalog.names().flatMap((name) => catalog.tool(name) ?? []);
}

/** The key that a `$ref` names. */
export function refKey(ref: string): string {
  return ref.slice('#/$defs/'.length);
}

/** A schema with any `$ref` at its top followed; keywords beside the reference win. */
export function resolveSchema(schema: Schema, source: SchemaSource): Schema {
  if (!schema.$ref) return schema;
  const { $ref, ...siblings } = schema;
  return { ...resolveSchema(source.schema(refKey($ref)) ?? {}, source), ...siblings };
}

/** The schemas directly inside a schema. */
export function subschemas(schema: Schema): Schema[] {
  const found: Schema[] = [];
  for (const one of [
    schema.items,
    schema.additionalProperties,
    schema.not,
    schema.if,
    schema.then,
    schema.else,
    schema.contains,
    schema.propertyNames,
  ]) {
    if (typeof one === 'object') found.push(one);
  }
  for (const many of [
    schema.properties,
    schema.patternProperties,
    schema.allOf,
    schema.anyOf,
    schema.oneOf,
    schema.prefixItems,
  ]) {
    if (many) for (const one of Object.values(many)) found.push(one);
  }
  return found;
}

/** The shared schemas that these reach, by key. */
export function reachable(roots: Schema[], source: SchemaSource): Record<string, Schema> {
  const found = new Map<string, Schema>();
  const waiting = [...roots];
  for (let schema = waiting.pop(); schema; schema = waiting.pop()) {
    for (const inner of subschemas(schema)) waiting.push(inner);
    const key = schema.$ref && refKey(schema.$ref);
    if (!key || found.has(key)) continue;
    const target = source.schema(key) ?? {};
    found.set(key, target);
    waiting.push(target);
  }
  return Object.fromEntries(found);
}

/** A schema that stands alone, with what it refers to under `$defs`. */
export function standalone(schema: Schema, source: SchemaSource): Schema {
  const $defs = reachable([schema], source);
  return Object.keys($defs).length ? { ...schema, $defs } : schema;
}
