import { stepsOf } from '../project.ts';
import { adapterExample, type Rule } from '../rule.ts';

const calling = (tool: string): string => `export default ({ id }, { call }) => call('${tool}', { id });`;

export const compositeCycle: Rule = {
  id: 'composite-cycle',
  severity: 'error',
  summary: 'No composite uses itself, directly or through others.',
  reason: 'A cycle could run until the timeout, and write on every turn under one confirmation.',
  fix: 'Take one of the tools out of "uses".',
  wrong: adapterExample('write', calling('add_reply'), 'uses: [add_reply]'),
  right: adapterExample('write', calling('get_ticket'), 'uses: [get_ticket]'),

  check(project, report) {
    for (const spec of project.compilation.tools) {
      const { tool, uses = [] } = spec.data;
      for (const [index, name] of uses.entries()) {
        const step = project.specs.get(name);
        if (!step || !stepsOf(project, step).includes(spec)) continue;
        report(spec.at('uses', index), {
          tool,
          message:
            step === spec ? `"${tool}" uses itself.` : `"${tool}" uses "${name}", which leads back to "${tool}".`,
          fix: `Break the cycle: take "${name}" out of "uses".`,
        });
      }
    }
  },
};
