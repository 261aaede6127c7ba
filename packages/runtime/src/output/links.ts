import type { Reply } from '../bindings/types.ts';
import type { JsonObject, Tool } from '../manifest.ts';

const PAGING_NAME =
  /^\$?(page|offset|start|skip|cursor|after|before|since|max|min|marker|next|continuation|starting|ending|per|limit|size|count|top)?[_[-]?(page|token|id|size|number|info|after|before|cursor|index|at|offset|limit)?\]?$/i;

/** The target of a reply's `rel="next"` link (RFC 8288). */
export function nextLink({ headers, url }: Reply): URL | undefined {
  for (const [, target = '', parameters = ''] of String(headers?.link ?? '').matchAll(
    /<([^>]*)>((?:"[^"]*"|[^",<])*)/g,
  )) {
    const [, quoted, bare] = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))/i.exec(parameters) ?? [];
    if ((quoted ?? bare)?.toLowerCase().split(/\s+/).includes('next') && URL.canParse(target, url))
      return new URL(target, url);
  }
  return undefined;
}

/** Whether a position may set this query parameter: one that plainly pages, and that the contract does not govern. */
export function isPagingName(tool: Tool, name: string): boolean {
  return (
    PAGING_NAME.test(name) &&
    ![...tool.inputs, ...tool.pins].some((slot) => slot.in === 'query' && slot.wireName === name)
  );
}

/** The paging parameters that turn a request into a link's, or `undefined` if the link differs in any other way. */
export function linkAsParameters(tool: Tool, asked: URL, link: URL): JsonObject | undefined {
  const pairs = [...link.searchParams];
  const paging = pairs.filter(([name]) => isPagingName(tool, name));
  const same = pairs.every(
    ([name, value]) => isPagingName(tool, name) || asked.searchParams.getAll(name).includes(value),
  );
  return same && paging.length > 0 && link.pathname === asked.pathname ? Object.fromEntries(paging) : undefined;
}
