import { canonicalJson, type Json, type Schema } from '@toolcharter/runtime';
import { code, moved, same, shown } from './change.ts';

/** How one place in a schema changed. `looser` accepts more values, `tighter` fewer, and `other` is not known. */
export interface Difference {
  way: 'looser' | 'tighter' | 'other' | 'wording' | 'field-added' | 'field-removed';
  path: string;
  detail: string;
  /** An added field must be given; a removed one may now hold anything; a looser schema lets new fields in. */
  weighty?: boolean;
}

type Found = Pick<Difference, 'way' | 'detail'>;
type Comparer = (keyword: string, before: never, after: never) => Found[];

const said = (way: Found['way'], keyword: string, before: unknown, after: unknown): Found[] => [
  { way, detail: `${code(keyword)} ${moved(before, after)}` },
];

// Having a constraint is tighter than not having it; two different ones cannot be ranked.
function constraint(keyword: string, before: unknown, after: unknown): Found[] {
  return said(before === undefined ? 'tighter' : after === undefined ? 'looser' : 'other', keyword, before, after);
}

function bound(side: 'lower' | 'upper', absent: number): Comparer {
  return (keyword, before: number | undefined, after: number | undefined) => {
    const [was, is] = [before ?? absent, after ?? absent];
    return was === is ? [] : said(is > was === (side === 'upper') ? 'looser' : 'tighter', keyword, before, after);
  };
}

function members(gained: Json[], lost: Json[], keyword: string): Found[] {
  const all = (values: Json[]): string => shown(values.length === 1 ? values[0] : values);
  return [
    ...(gained.length ? [{ way: 'looser' as const, detail: `${code(keyword)} gained ${all(gained)}` }] : []),
    ...(lost.length ? [{ way: 'tighter' as const, detail: `${code(keyword)} lost ${all(lost)}` }] : []),
  ];
}

function types(keyword: string, before: Schema['type'], after: Schema['type']): Found[] {
  if (!before || !after) return constraint(keyword, before, after);
  const beyond = (these: string[], those: string[]): string[] =>
    these.filter((type) => !those.includes(type) && !(type === 'integer' && those.includes('number')));
  const [was, is] = [[before].flat(), [after].flat()];
  return members(beyond(is, was), beyond(was, is), keyword);
}

function choices(keyword: string, before: Json[] | undefined, after: Json[] | undefined): Found[] {
  if (!before || !after) return constraint(keyword, before, after);
  const beyond = (these: Json[], those: Json[]): Json[] => {
    const known = new Set(those.map(canonicalJson));
    return these.filter((value) => !known.has(canonicalJson(value)));
  };
  return members(beyond(after, before), beyond(before, after), keyword);
}

const wording: Comparer = (keyword) => [{ way: 'wording', detail: `${code(keyword)} changed` }];
const flag: Comparer = (keyword, before, after) =>
  Boolean(before) === Boolean(after) ? [] : constraint(keyword, before || undefined, after || undefined);

/** The keywords that only describe. */
export const WORDING = ['title', 'description', 'examples', 'default', 'deprecated'];

const COMPARERS = new Map<string, Comparer>([
  ...WORDING.map((keyword) => [keyword, wording] as const),
  ...['minimum', 'exclusiveMinimum'].map((keyword) => [keyword, bound('lower', -Infinity)] as const),
  ...['minLength', 'minItems', 'minProperties'].map((keyword) => [keyword, bound('lower', 0)] as const),
  ...['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'].map(
    (keyword) => [keyword, bound('upper', Infinity)] as const,
  ),
  ...['pattern', 'format', 'multipleOf', 'dependentRequired'].map((keyword) => [keyword, constraint] as const),
  ['uniqueItems', flag],
  ['type', types],
  ['enum', choices],
]);

/** How a keyword that holds no schema changed. One that we cannot rank is `other`. */
export function compareKeyword(keyword: string, before: unknown, after: unknown): Found[] {
  if (same(before, after)) return [];
  return COMPARERS.get(keyword)?.(keyword, before as never, after as never) ?? said('other', keyword, before, after);
}
