import { isBlank } from '../project.ts';
import { lines, type Rule, SAMPLE } from '../rule.ts';

const PLACEHOLDER = /^\W*(todo|tbd|fixme|x{3,}|lorem ipsum|fill (this )?in)\b(?! (items?|lists?))/i;
const FILLER = new Set(
  'a an the this that it of for to with and tool function endpoint api does do handles handle manages manage process processes performs helper various some stuff things thing data operation operations action actions misc'.split(
    ' ',
  ),
);

function flaw(name: string, summary: string): string | undefined {
  if (PLACEHOLDER.test(summary)) return 'is a placeholder';
  // Words can be counted only in a script that puts spaces between them.
  if (/[^\p{Script=Latin}\P{L}]/u.test(summary)) return undefined;
  const words = summary.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.join('_') === name) return 'only repeats its name';
  return words.filter((word) => !FILLER.has(word)).length < 2 ? 'says too little' : undefined;
}

export const vagueDescription: Rule = {
  id: 'vague-description',
  severity: 'warning',
  summary: "A tool's summary says what it does, and to what.",
  reason:
    'A model chooses a tool by its summary. One that is a placeholder, repeats the name or is all filler leaves it guessing.',
  fix: 'Say what the tool does, to what, and what comes back.',
  wrong: { [SAMPLE.read]: lines('summary: Handles tickets.') },
  right: { [SAMPLE.read]: lines('summary: Get one ticket, with its subject and state.') },

  check({ compilation }, report) {
    for (const spec of compilation.tools) {
      const { tool, summary = '', description } = spec.data;
      const wrong = isBlank(summary) ? undefined : flaw(tool, summary);
      if (!wrong || (description && !flaw(tool, description))) continue;
      report(spec.at('summary'), { tool, message: `The summary of "${tool}" ${wrong}.`, fix: this.fix });
    }
  },
};
