import { counted } from '../report/plain.ts';
import { allow, lines, type Rule, SAMPLE } from '../rule.ts';

const MOST_TOOLS = 30;
const REPORTS = Array.from({ length: MOST_TOOLS }, (_, n) => `  get_report_${n + 1}: { effect: read, version: 1 }`);

export const tooManyTools: Rule = {
  id: 'too-many-tools',
  severity: 'warning',
  summary: `A contract allows at most ${MOST_TOOLS} tools.`,
  reason:
    'Every definition costs tokens on every turn, and a reviewer cannot say what an agent with hundreds of tools is for.',
  fix: 'Split it into one contract for each job, or serve it with "toolcharter mcp --search".',
  wrong: { [SAMPLE.contract]: allow() + lines(...REPORTS) },
  right: { [SAMPLE.contract]: allow() },

  check({ compilation }, report) {
    for (const contract of compilation.contracts) {
      const count = Object.keys(contract.data.allow).length;
      if (count <= MOST_TOOLS) continue;
      const message = `"${contract.data.contract}" allows ${counted(count, 'tool')}; more than ${MOST_TOOLS} are hard to choose from and to review.`;
      report(contract.at('allow'), { message, fix: this.fix });
    }
  },
};
