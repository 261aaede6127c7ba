import { check } from '@toolcharter/checker';
import { type Finding, memoryFiles } from '@toolcharter/compiler';
import { ImportError, planImport, routeOf } from '@toolcharter/compiler/import';
import { isObject, type Json, type JsonObject } from '@toolcharter/runtime';

/** What became of one description. */
export interface Outcome {
  operations: number;
  tools: number;
  paged: number;
  keyed: number;
  /** The message for each operation that was skipped by name. */
  skipped: string[];
  /** The operations that are neither a tool nor named in a finding. */
  lost: string[];
  /** Why it did not import and pass `check`. */
  failure?: { kind: 'refused' | 'check' | 'crash' | 'hang'; message: string };
}

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'];

/** Each `METHOD /path` of a description, counted without the compiler's reader, so that the reader cannot hide one. */
function routesIn(text: string): string[] {
  const top: JsonObject = JSON.parse(text);
  const step = (value: Json | undefined, key: string): Json | undefined =>
    isObject(value) ? value[decodeURIComponent(key).replaceAll('~1', '/').replaceAll('~0', '~')] : undefined;
  return Object.entries(top.paths ?? {}).flatMap(([path, item]) => {
    if (path.startsWith('x-') || !isObject(item)) return [];
    const target = typeof item.$ref === 'string' ? item.$ref.split('/').slice(1).reduce(step, top) : undefined;
    return METHODS.filter((method) => item[method] ?? step(target, method)).map(
      (method) => `${method.toUpperCase()} ${path}`,
    );
  });
}

/** The outcome of a description that gave no tool and no finding. */
export function failed(text: string, failure: Outcome['failure']): Outcome {
  const routes = routesIn(text);
  return { operations: routes.length, tools: 0, paged: 0, keyed: 0, skipped: [], lost: routes, failure };
}

/** Imports a description with `--allow all` and checks the result, all in memory. */
export async function measure(bytes: Buffer): Promise<Outcome> {
  const source = { entry: '/openapi.json', files: new Map([['/openapi.json', bytes]]), missed: [] };
  try {
    const admit = { contract: 'everything', allow: 'all' };
    const { compilation, skipped, entries } = planImport({
      dir: 'contracts',
      files: memoryFiles({}),
      source,
      service: 'api',
      admit,
    });
    const error: Finding | undefined = (await check(compilation, { today: '2026-01-01' })).find(
      ({ severity }) => severity === 'error',
    );
    const tools = Object.values(compilation.manifest.contracts.everything?.tools ?? {});
    const accounted = new Set([
      ...tools.map(({ binding }) => binding.kind === 'http' && routeOf(binding)),
      ...skipped.map(({ entry }) => routeOf(entry.operation)),
    ]);
    const routes = routesIn(bytes.toString());
    if (entries.length > routes.length)
      throw new Error(`The reader found ${entries.length} operations, and this count ${routes.length}.`);
    return {
      operations: routes.length,
      tools: tools.length,
      paged: tools.filter((tool) => tool.paging).length,
      keyed: tools.filter((tool) => tool.idempotency?.kind === 'header').length,
      skipped: skipped.map(({ finding }) => finding.message),
      lost: routes.filter((route) => !accounted.has(route)),
      failure: error && { kind: 'check', message: `${error.file}:${error.line}: ${error.message}` },
    };
  } catch (error) {
    const refused = error instanceof ImportError;
    return failed(
      bytes.toString(),
      refused
        ? { kind: 'refused', message: error.message }
        : { kind: 'crash', message: String((error as Error).stack) },
    );
  }
}
