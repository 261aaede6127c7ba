import { lines, type Rule, SAMPLE } from '../rule.ts';

export const pastSunset: Rule = {
  id: 'past-sunset',
  severity: 'error',
  summary: 'No tool is kept past its sunset.',
  reason:
    'A sunset is the last day (UTC) that a tool works. After it the runtime refuses that tool, and only that tool, ' +
    'so a contract that still lists it promises something that callers cannot have.',
  fix: 'Delete the Tool Spec and its entries, or move the date.',
  wrong: { [SAMPLE.read]: lines('deprecated: { sunset: 2020-01-31 }') },
  right: { [SAMPLE.read]: lines('deprecated: { sunset: 2099-01-31 }') },

  check({ compilation, today }, report) {
    for (const spec of compilation.tools) {
      const { tool, deprecated } = spec.data;
      if (!deprecated || deprecated.sunset >= today) continue;
      const callers = deprecated.replacement ? `Move its callers to "${deprecated.replacement}"` : 'Stop calling it';
      report(spec.at('deprecated', 'sunset'), {
        tool,
        message: `"${tool}" is past its sunset, ${deprecated.sunset}.`,
        fix: `${callers}, then delete this Tool Spec and its entries; or move the date.`,
      });
    }
  },
};
