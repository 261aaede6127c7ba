/** A word of a prompt that could be a tool's name. */
export interface Mention {
  name: string;
  offset: number;
  /** The sentence itself treats it as a tool. */
  called: boolean;
  /** The text around it treats it as something else: a label, a setting, a key or a tag. */
  data: boolean;
  /** Inside a fenced block, where names of every kind appear. */
  fenced: boolean;
  /** Where it heads an entry of a list or a table, the names that head all the entries. */
  list?: string[];
}

// Only Latin letters join a word, since Chinese and Japanese put no space around one.
const JOINED = String.raw`\p{Script=Latin}\p{N}_@\-`;
// Not part of a path, an address, a file name or a template variable. Hosts put a prefix on a name, and Markdown may
// escape its underscores or put some around it.
const WORD = new RegExp(
  String.raw`(?<![${JOINED}./\\$\{]|\{\{\s)(?:_{1,2}|(?<prefix>mcp__[\w\-]+?__|(?:functions|tools)\.))?` +
    String.raw`(?<word>[a-z][a-z0-9]*(?:\\?_+[a-z0-9]+)*)_{0,2}(?![${JOINED}/\}]|\.[a-z0-9])`,
  'gud',
);
const CALL_BEFORE = /(\b(call|calls|calling|invoke|invoking|tool)\s+(the\s+)?(tool\s+)?|(调用|工具)\s*)[`"'*]*$/i;
const TOOL_AFTER = /^(\(\))?[`"'*]*(\s+tool\b|\s*工具)/i;
const USED_TO = [/\b(use|run)\s+`$/i, /^`\s+to\b/] as const;
/** What stands between two names of one list. */
const LIST_GAP = /^`(,\s+|,?\s+(and|or|then|and then)\s+)`$/;

const NOUNS =
  'label|tag|state|status|role|scope|permission|field|flag|option|setting|key|value|column|table|branch|event';
const DATA_BEFORE = new RegExp(`(\\b(set|(${NOUNS})s?( is| to)?:?)\\s+[\`"'*]*|<)$`, 'i');
const DATA_AFTER = new RegExp(`^([\`"'*]*\\s+(${NOUNS})s?\\b|"\\s*:|\\s*=)`, 'i');

const ENTRY_BEFORE = /(^|\n)([-*+]|\d+[.)]|\|)[ \t]*[`*]*$/;
const ENTRY_AFTER = /^[`*]*([:：(]|\s+[-–—|])/;

/** Every such word, in order. */
export function mentionsIn(text: string): Mention[] {
  const fences = [...text.matchAll(/^[ \t]*(```|~~~)/gm)].map(({ index }) => index);
  const mentions: Mention[] = [];
  let lastEnd = 0;
  let entries = { names: [] as string[], end: 0 };
  for (const { groups, indices, index: start } of text.matchAll(WORD)) {
    const name = (groups?.word ?? '').replaceAll('\\', '');
    const [offset = 0, end = 0] = indices?.groups?.word ?? [];
    const before = text.slice(Math.max(0, start - 30), start);
    const after = text.slice(end, end + 16);
    const hasArguments = /^\((?!s\))/.test(after);
    const marked = (before.endsWith('`') && after.startsWith('`')) || hasArguments;
    const called =
      groups?.prefix?.startsWith('mcp') === true ||
      CALL_BEFORE.test(before) ||
      TOOL_AFTER.test(after) ||
      (before.endsWith('`') && hasArguments) ||
      (USED_TO[0].test(before) && USED_TO[1].test(after)) ||
      (mentions.at(-1)?.called === true && LIST_GAP.test(text.slice(lastEnd, start)));
    // A plain word such as `search` is a name only where it is set apart as code, or called.
    if (!marked && !called && !name.includes('_')) continue;
    const isEntry = ENTRY_BEFORE.test(before) && ENTRY_AFTER.test(after);
    if (isEntry) {
      const continues = !/\n\s*\n/.test(text.slice(entries.end, start));
      entries = { names: continues ? entries.names : [], end };
      entries.names.push(name);
    }
    mentions.push({
      name,
      offset,
      called,
      data: DATA_BEFORE.test(before) || DATA_AFTER.test(after),
      fenced: fences.filter((fence) => fence < offset).length % 2 === 1,
      list: isEntry ? entries.names : undefined,
    });
    lastEnd = end;
  }
  return mentions;
}
