// Routers leave their marks on a name: `{+a}`, `{a+}`, `{*a}`, `{a*}`, `{a?}` and `{a:[0-9]+}`.
const MARKED = /\{(?:[+*]{1,2}([\w.-]+)|([\w.-]+)(?:[+*?]|:[^{}]*[+*\]][^{}]*))\}/g;

/**
 * The path template and the fixed query in a key of a description's `paths`. A fragment only tells operations apart,
 * and `{?a,b}` only repeats the declared query parameters, so neither is sent.
 */
export function splitPathKey(key: string): [template: string, query: string] {
  const [template = '', query = ''] = key
    .replace(MARKED, '{$1$2}')
    .replace(/\{[?&][^{}]*\}|#.*/gs, '')
    .split(/\?(.*)/s);
  return [template, query];
}
