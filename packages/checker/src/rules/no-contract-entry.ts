import type { ToolFile } from '@toolcharter/compiler';
import { didYouMean, own } from '@toolcharter/runtime';
import { lines, type Rule, SAMPLE } from '../rule.ts';

/** The line of `allow` that admits a tool. */
export function entryLine(tool: string, effect = 'read', version = '1'): string {
  return `${tool}: { effect: ${effect}, version: ${Number.parseInt(version, 10)} }`;
}

const lineFor = ({ data }: ToolFile): string => entryLine(data.tool, data.effect, data.version);

export const noContractEntry: Rule = {
  id: 'no-contract-entry',
  severity: 'error',
  summary: 'A tool exists only where a contract allows it and its Tool Spec names that contract.',
  reason:
    'The contract is what a reviewer reads to learn what an agent can do. If a Tool Spec alone could add a tool, ' +
    'the contract would not be the whole answer. The same holds for each tool that a composite uses.',
  fix: 'Add the tool to the contract\'s "allow" and the contract to the Tool Spec\'s "allowedBy", or delete the Tool Spec.',
  wrong: {
    [SAMPLE.contract]: lines('allow:', '  get_ticket: { effect: read, version: 1 }'),
    [SAMPLE.write]: lines('allowedBy: [support]'),
  },
  right: {
    [SAMPLE.contract]: lines('allow:', `  ${entryLine('get_ticket')}`, `  ${entryLine('add_reply', 'write')}`),
    [SAMPLE.write]: lines('allowedBy: [support]'),
  },

  check({ compilation, contracts, entries }, report) {
    const allowed = new Set(entries.map(({ name }) => name));
    for (const spec of compilation.tools) {
      const { tool, allowedBy = [] } = spec.data;
      if (allowedBy.length === 0 && !allowed.has(tool) && compilation.broken.contracts.length === 0) {
        report(spec.at('allowedBy'), {
          tool,
          message: `No contract allows "${tool}".`,
          fix: `Add "${lineFor(spec)}" under "allow" in a contract, and name that contract in "allowedBy".`,
        });
      }
      for (const [index, name] of allowedBy.entries()) {
        const contract = contracts.get(name);
        if (compilation.broken.contracts.includes(name) || own(contract?.data.allow, tool)) continue;
        report(spec.at('allowedBy', index), {
          tool,
          message: contract
            ? `The contract "${name}" has no entry for "${tool}".`
            : `"${tool}" names the contract "${name}", which does not exist.${didYouMean(name, contracts.keys())}`,
          fix: contract
            ? `Add "${lineFor(spec)}" under "allow" in ${contract.file}, or take "${name}" out of "allowedBy".`
            : `Correct the name, or write the contract: toolcharter new contract ${name}`,
        });
      }
    }

    for (const { contract, name, spec } of entries) {
      if (!spec) continue;
      if (!spec.data.allowedBy?.includes(contract.data.contract)) {
        report(contract.at('allow', name), {
          tool: name,
          message: `"${contract.data.contract}" allows "${name}", but that Tool Spec does not name it in "allowedBy".`,
          fix: `Add "${contract.data.contract}" to "allowedBy" in ${spec.file}, or remove this entry.`,
        });
      }
      for (const step of spec.data.uses ?? []) {
        if (own(contract.data.allow, step)) continue;
        report(contract.at('allow', name), {
          tool: name,
          message: `"${name}" uses "${step}", which "${contract.data.contract}" does not allow.`,
          fix: `Allow "${step}" in this contract too, or remove this entry.`,
        });
      }
    }
  },
};
