import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about all am an and any are as at be been by can did do does for from has have how in into is it its of on or our please
  should that the their there these this to up want was we what when where which whose will with you your`.split(/\s+/),
);

/** Short forms that are common in any software, so that a query and a tool's name meet whichever each uses. */
const LONG_FORMS = new Map(
  Object.entries({
    app: 'application',
    auth: 'authenticated',
    config: 'configuration',
    db: 'database',
    doc: 'document',
    env: 'environment',
    info: 'information',
    msg: 'message',
    org: 'organization',
    organisation: 'organization',
    pr: 'pull request',
    repo: 'repository',
    rerun: 're run',
    stat: 'statistics',
  }),
);

/** Words that mean something else together than apart. */
const PHRASES: [said: RegExp, meant: string][] = [
  [/\b(logged|signed) in\b/gi, 'authenticated user'],
  [/\b(turn|switch) on\b/gi, 'enable'],
  [/\b(turn|switch) off\b/gi, 'disable'],
  [/\b(set|spin) up\b/gi, 'create'],
  [/\bkick off\b/gi, 'trigger'],
  [/\bget rid of\b/gi, 'delete'],
  [/\b(take|kick)\b(.{1,60}?)\b(off|out)\b/gi, 'remove$2'],
  [/^\s*which\b/i, 'list'],
  [/\bthumbs[ -](up|down)\b/gi, 'reaction'],
];

/** What people say, and the words that API descriptions use for it. Nothing here belongs to one API. */
const SYNONYMS: [said: string, meant: string][] = [
  ['add make new open start publish post write put leave share store save register send submit', 'create add'],
  ['create', 'add'],
  ['change edit modify set close reopen rename move', 'update set'],
  ['delete remove drop erase destroy clear', 'delete remove'],
  ['show see read view fetch get list display check', 'get list'],
  ['find look', 'search list'],
  ['stop abort kill', 'cancel'],
  ['trigger launch', 'dispatch run'],
  ['attach', 'upload'],
  ['ask', 'request'],
  ['give grant', 'add'],
  ['convert', 'render'],
  ['diff difference', 'compare'],
  ['newest last recent', 'latest'],
  ['my me i mine myself', 'authenticated'],
  ['someone somebody person people account', 'user'],
  ['file', 'content'],
  ['bug ticket', 'issue'],
  ['assign', 'add'],
  ['information detail', 'get'],
  ['move', 'transfer'],
  ['who belong', 'member'],
  ['who', 'user collaborator'],
  ['access', 'permission collaborator'],
  ['history happened', 'event timeline log'],
  ['pass fail', 'status'],
  ['approve reject', 'review'],
  ['retry', 're'],
];

/** The terms of a query, in which a phrase stands for its meaning. */
export function queryTermsOf(query: string): string[] {
  const plain = PHRASES.reduce((text, [said, meant]) => text.replace(said, meant), query);
  return [...new Set(termsOf(plain))];
}

/** The stems of a text's words, without those that say nothing. */
export function termsOf(text: string): string[] {
  const words = text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    // Chinese and Japanese put no spaces between words, so each character is a term.
    .match(
      /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu,
    );
  return (words ?? [])
    .filter((word) => !STOP_WORDS.has(word))
    .flatMap((word) => (LONG_FORMS.get(word.replace(/s$/, '')) ?? word).split(' '))
    .map((word) => stemmer(word));
}

const RELATED = SYNONYMS.map(([said, meant]) => ({ said: termsOf(said), meant: termsOf(meant) }));

/** The other terms that a tool may use for this one. */
export function synonymsOf(term: string): string[] {
  const meant = RELATED.filter(({ said }) => said.includes(term)).flatMap((row) => row.meant);
  return [...new Set(meant)].filter((other) => other !== term);
}

const UNDOING = termsOf('remove stop delete undo');

/** The single words for what a query undoes, as "unfollow" is for "stop following". */
export function undoneIn(terms: string[]): string[] {
  return terms.some((term) => UNDOING.includes(term)) ? terms.map((term) => `un${term}`) : [];
}

/** Whether a query asks about something, and so is likely to want a read. */
export function isQuestion(query: string): boolean {
  return /^\s*(who|what|which|when|where|why|is|are|has|have|did|does|any|how (many|much|often))\b/i.test(query);
}
