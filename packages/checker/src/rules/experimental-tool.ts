import { allow, lines, type Rule, SAMPLE } from '../rule.ts';

const PREFIX = 'experimental_';
const ENTRIES = `${allow()}  experimental_peek: { effect: read, version: 1 }\n`;
const SPEC = {
  'contracts/desk/tools/experimental_peek.yaml': lines(
    'format: 1',
    'tool: experimental_peek',
    'version: 1.0.0',
    'experimental: true',
    'allowedBy: [support]',
    'summary: Get a ticket without marking it as read.',
    'effect: read',
    'http: getTicket',
  ),
};

export const experimentalTool: Rule = {
  id: 'experimental-tool',
  severity: 'error',
  summary: `An experimental tool's name starts with "${PREFIX}", and only an experimental contract allows it.`,
  reason: 'Whoever reads a prompt, a log or a contract should see at once that a tool may change or vanish.',
  fix: 'Use the prefix and "experimental: true" together, and mark the contract "experimental: true".',
  wrong: { [SAMPLE.contract]: ENTRIES, ...SPEC },
  right: { [SAMPLE.contract]: `experimental: true\n${ENTRIES}`, ...SPEC },

  check({ compilation, entries }, report) {
    for (const spec of compilation.tools) {
      const { tool, experimental = false } = spec.data;
      if (experimental === tool.startsWith(PREFIX)) continue;
      report(spec.at('tool'), {
        tool,
        message: experimental
          ? `"${tool}" is experimental, but its name does not start with "${PREFIX}".`
          : `"${tool}" has the name of an experimental tool, but is not marked as one.`,
        fix: experimental ? `Rename it "${PREFIX}${tool}".` : 'Add "experimental: true", or drop the prefix.',
      });
    }
    for (const { contract, name, spec } of entries) {
      if (contract.data.experimental || !(spec?.data.experimental || name.startsWith(PREFIX))) continue;
      report(contract.at('allow', name), {
        tool: name,
        message: `"${name}" is experimental, but the contract "${contract.data.contract}" is not.`,
        fix: 'Remove this entry, or add "experimental: true" to the contract.',
      });
    }
  },
};
