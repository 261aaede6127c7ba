import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { createTools, type Provider, type ProviderTypes } from '@toolcharter/fronts/providers';
import type { Catalog, Schema } from '@toolcharter/runtime';
import { installed } from '../install.ts';
import { brokenRules, type Unwrapped } from './provider-rules.ts';

function unwrap(definition: ProviderTypes[Provider]['definition']): Unwrapped {
  const tool = 'function' in definition ? definition.function : definition;
  const schema =
    'parameters' in tool ? tool.parameters : 'input_schema' in tool ? tool.input_schema : tool.parametersJsonSchema;
  return { name: tool.name, schema: schema as Schema, strict: 'strict' in tool ? tool.strict : undefined };
}

/** The strict definitions that the converter in OpenAI's own library refuses. */
async function refusedByOpenAi(tools: Unwrapped[]): Promise<string[]> {
  const { toStrictJsonSchema } = await import(
    pathToFileURL(path.join(installed('openai', '7.79.0'), 'lib/transform.mjs')).href
  );
  return tools.flatMap(({ name, schema, strict }) => {
    try {
      if (strict) toStrictJsonSchema(schema);
      return [];
    } catch (error) {
      return `openai, ${name}: ${error}`;
    }
  });
}

/** Whether every definition meets its provider's stated schema rules. */
export async function schemas(catalog: Catalog): Promise<boolean> {
  const whole = [catalog];
  // Few tools of one request can be strict with Anthropic, so each is also tried in a request of its own.
  const singly = catalog.names().map((name) => ({ ...catalog, names: () => [name] }));
  const runs: [label: string, provider: Provider, strict: boolean, requests: Catalog[]][] = [
    ['openai', 'openai', false, whole],
    ['openai, strict', 'openai', true, whole],
    ['openai-responses', 'openai-responses', false, whole],
    ['openai-responses, strict', 'openai-responses', true, whole],
    ['anthropic', 'anthropic', false, whole],
    ['anthropic, strict', 'anthropic', true, whole],
    ['anthropic, strict, each alone', 'anthropic', true, singly],
    ['gemini', 'gemini', false, whole],
  ];
  const table: Record<string, Record<string, number>> = {};
  for (const [label, provider, strict, requests] of runs) {
    const made = requests.map((request) => createTools(request, provider, { strict }));
    const tools = made.flatMap(({ definitions }) => definitions.map(unwrap));
    const broken = made.flatMap(({ definitions }) => brokenRules(provider, definitions.map(unwrap)));
    if (provider === 'openai') broken.push(...(await refusedByOpenAi(tools)));
    for (const rule of broken) console.log(rule);
    const notes = made.flatMap((each) => each.notes).length;
    table[label] = {
      definitions: tools.length,
      strict: tools.filter((tool) => tool.strict).length,
      notes,
      broken: broken.length,
    };
  }
  console.table(table);
  return Object.values(table).every(({ broken }) => broken === 0);
}
