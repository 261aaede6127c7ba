import { lines, type Rule, SAMPLE } from '../rule.ts';

export const deprecatedTool: Rule = {
  id: 'deprecated',
  severity: 'warning',
  summary: 'A deprecated tool is reported until its sunset.',
  reason: 'On the day after the sunset the check fails and the runtime refuses the tool. This is the notice.',
  fix: 'Move callers to the replacement, then delete the Tool Spec and its entries.',
  wrong: { [SAMPLE.read]: lines('version: 1.1.0', 'deprecated: { sunset: 2099-01-31 }') },
  right: { [SAMPLE.read]: lines('version: 1.0.0') },

  check({ compilation, specs, today }, report) {
    for (const spec of compilation.tools) {
      const { tool, deprecated } = spec.data;
      if (!deprecated || deprecated.sunset < today) continue;
      const { replacement } = deprecated;
      report(spec.at('deprecated'), {
        tool,
        message: `"${tool}" is deprecated, and stops working after ${deprecated.sunset}.`,
        fix: !replacement
          ? 'Stop calling it before then, and name a "replacement" if there is one.'
          : specs.has(replacement)
            ? `Move its callers to "${replacement}" before then.`
            : `Its replacement, "${replacement}", has no Tool Spec: write it or correct the name, then move the callers.`,
      });
    }
  },
};
