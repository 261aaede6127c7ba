import { type Catalog, stringifyJson, type Tool, toolsOf } from '@toolcharter/runtime';
import { definitionOf } from '@toolcharter/runtime/definitions';
import { admitted, contractCatalog } from '../admitted.ts';
import type { Command } from '../command.ts';

function rowOf(tool: Tool, catalog: Catalog): object {
  const { binding, version, command, method } = tool;
  return {
    ...definitionOf(tool, catalog),
    version,
    command,
    method,
    binding: binding.kind,
    ...(binding.kind === 'http' && { http: { method: binding.method, path: binding.path } }),
    inputs: tool.inputs.map((input) => ({
      name: input.name,
      in: input.in,
      wireName: input.wireName,
      flag: input.flag,
    })),
  };
}

export default {
  flags: {
    contract: { value: 'NAME', help: 'The contract', required: true },
    format: { value: 'FORMAT', help: 'Whose definitions', choices: ['json'], default: 'json' },
  },
  async run({ dir, flags }, host) {
    const catalog = contractCatalog((await admitted(dir, host)).manifest, flags.contract as string);
    host.stdout.write(
      `${stringifyJson(
        toolsOf(catalog).map((tool) => rowOf(tool, catalog)),
        2,
      )}\n`,
    );
    return 0;
  },
} satisfies Command;
