import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about all am an and any are as at be been by can did do does for from has have how in into is it its of on or our please
  should that the their these this to up want was we what when where which who whose will with you your`.split(/\s+/),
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
];

/** The stems of a text's words, without those that say nothing. */
export function termsOf(text: string): string[] {
  const words = text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/\b(logged|signed) in\b/g, 'authenticated user')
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
