/** A word of a prompt that could be a tool's name. */
export interface Mention {
  name: string;
  offset: number;
  /** The sentence itself treats it as a tool. */
  called: boolean;
  /** Inside a fenced block, where names of every kind appear. */
  fenced: boolean;
}

// Not part of a path, an address, a file name or a template variable.
const WORD = /(?<![\p{L}\p{N}_./\\@${-]|\{\{\s)[a-z][a-z0-9_]{0,63}(?![\p{L}\p{N}_/@}-]|\.\w)/gu;
const CALL_BEFORE = /\b(call|calls|calling|invoke|invoking|tool)\s+(the\s+)?(tool\s+)?[`"'*]*$/i;
const TOOL_AFTER = /^(\(\))?[`"'*]*\s+tool\b/i;

const USED_TO = [/\b(use|run)\s+`$/i, /^`\s+to\b/] as const;
/** What stands between two names of one list. */
const LIST_GAP = /^`(,\s+|,?\s+(and|or|then|and then)\s+)`$/;

/** Every such word, in order. */
export function mentionsIn(text: string): Mention[] {
  const fences = [...text.matchAll(/^[ \t]*(```|~~~)/gm)].map(({ index }) => index);
  const mentions: Mention[] = [];
  for (const { 0: name, index: offset } of text.matchAll(WORD)) {
    const before = text.slice(Math.max(0, offset - 30), offset);
    const after = text.slice(offset + name.length, offset + name.length + 12);
    const marked = (before.endsWith('`') && after.startsWith('`')) || /^\((?!s\))/.test(after);
    const last = mentions.at(-1);
    const called =
      CALL_BEFORE.test(before) ||
      TOOL_AFTER.test(after) ||
      (USED_TO[0].test(before) && USED_TO[1].test(after)) ||
      (last?.called === true && LIST_GAP.test(text.slice(last.offset + last.name.length, offset)));
    // A plain word such as `search` is a name only where it is set apart as code, or called.
    if (!marked && !called && !name.includes('_')) continue;
    mentions.push({ name, offset, called, fenced: fences.filter((fence) => fence < offset).length % 2 === 1 });
  }
  return mentions;
}
