import { allow, lines, type Rule, SAMPLE } from '../rule.ts';
import { entryLine } from './no-contract-entry.ts';

export const versionMismatch: Rule = {
  id: 'version-mismatch',
  severity: 'error',
  summary: "A contract accepts the Tool Spec's major version.",
  reason: 'A new major breaks callers, so the owner of each contract has to accept it by editing the entry.',
  fix: 'Read what changed ("toolcharter diff"), then put the new major in the entry.',
  wrong: { [SAMPLE.contract]: allow(), [SAMPLE.read]: lines('version: 2.0.0') },
  right: { [SAMPLE.contract]: allow('{ effect: read, version: 2 }'), [SAMPLE.read]: lines('version: 2.0.0') },

  check({ entries }, report) {
    for (const { contract, name, allowed, spec } of entries) {
      const version = spec?.data.version;
      if (!version || Number.parseInt(version, 10) === allowed.version) continue;
      report(contract.at('allow', name, 'version'), {
        tool: name,
        message: `"${contract.data.contract}" accepts major ${allowed.version} of "${name}", but its Tool Spec is at ${version}.`,
        fix: `To accept it, change the version in this entry: ${entryLine(name, allowed.effect, version)}`,
      });
    }
  },
};
