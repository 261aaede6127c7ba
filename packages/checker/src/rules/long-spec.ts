import { lines, type Rule, SAMPLE } from '../rule.ts';

const PAGE = 60;

export const longSpec: Rule = {
  id: 'long-spec',
  severity: 'warning',
  summary: `A Tool Spec fits on a page: ${PAGE} lines, not counting blank ones and comments.`,
  reason: 'A reviewer reads a page. A longer spec is usually several tools, or offers inputs that nobody needs.',
  fix: 'Split the tool, drop inputs, or move shared policy to the service\'s "defaults".',
  wrong: {
    [SAMPLE.read]: lines(
      'description: |',
      ...Array.from({ length: PAGE }, (_, n) => `  Case ${n + 1} of the desk's handbook.`),
    ),
  },
  right: { [SAMPLE.read]: lines('description: Closed tickets are found too.') },

  check({ compilation }, report) {
    for (const spec of compilation.tools) {
      const count = spec.text.match(/^[ \t]*[^\s#]/gm)?.length ?? 0;
      if (count <= PAGE) continue;
      const { tool } = spec.data;
      report(
        { file: spec.file, line: 1, column: 1 },
        { tool, message: `The Tool Spec of "${tool}" has ${count} lines; a page is ${PAGE}.`, fix: this.fix },
      );
    }
  },
};
