import { percentEncode, plainText } from '../http/styles.ts';
import { own } from '../json.ts';
import type { Json, JsonObject, Tool } from '../manifest.ts';

const MASK = '***';

/** A call's values with the sensitive ones replaced. */
export function maskValues(tool: Tool, values: JsonObject): JsonObject {
  const hidden = tool.inputs.filter((input) => input.sensitive && Object.hasOwn(values, input.name));
  return { ...values, ...Object.fromEntries(hidden.map((input) => [input.name, MASK])) };
}

function leaves(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leaves) : [plainText(value)];
}

/** Replaces a call's sensitive values wherever they stand in a text: plain, percent-encoded or inside JSON. */
export function maskText(tool: Tool, values: JsonObject, text: string): string {
  return tool.inputs
    .flatMap((input) => (input.sensitive ? leaves(own(values, input.name)) : []))
    .flatMap((secret) => (secret ? [JSON.stringify(secret).slice(1, -1), percentEncode(secret), secret] : []))
    .sort((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}
