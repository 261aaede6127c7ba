import type { Reply } from '../bindings/types.ts';
import { Fault } from '../fault.ts';
import { isObject, stringifyJson, valueAt } from '../json.ts';
import type { Json, JsonObject, Paging, Tool } from '../manifest.ts';
import { attempts } from '../pipeline/attempts.ts';
import type { Call } from '../pipeline/call.ts';
import { isPagingName, linkAsParameters, nextLink, pinnedTarget } from './links.ts';
import { badPosition } from './position.ts';
import { itemsOf, partOf } from './shape.ts';

/** The most pages that one call asks for. */
export const MAX_PAGES = 1000;
// Servers cap a page's size without saying so, so a short page proves nothing, unless it is shorter than any real cap.
const SMALLEST_CAP = 3;
/** In the position of a linked page: how many links lead to it. */
const HOPS = '#';

/** One page of a paged tool. */
export interface Page {
  reply: Reply;
  /** The part that `from` names, and the items in it, before `fields`. */
  part: Json;
  items: Json[];
  /** This page and the next, as `Position.page`. The last page has no `next`. */
  at: Json | undefined;
  next?: Json;
  /** The server said that there is a next page; otherwise only asking for it would tell. */
  sure: boolean;
}

/** The paging parameters, by wire name, that ask for a page. */
export function parametersFor(call: Call, paging: Paging, position: Json | undefined): JsonObject {
  const sized = paging.pageSize === undefined ? {} : { [paging.size as string]: paging.pageSize };
  const at = position ?? paging.start;
  if (at === undefined) return sized;
  if (paging.style === 'link') {
    const { [HOPS]: hops, ...given } = isObject(at) ? at : {};
    if (hops === undefined || !Object.keys(given).every((name) => isPagingName(call, name))) throw badPosition();
    return { ...sized, ...given };
  }
  if (paging.style === 'cursor' ? isObject(at) : !Number.isSafeInteger(at) || (at as number) < 0) throw badPosition();
  return {
    ...sized,
    [paging.style === 'page' ? paging.page : paging.style === 'offset' ? paging.offset : paging.cursor]: at,
  };
}

/** What the reply itself says about a next page. `seen` counts the items up to this page's end, where that is known. */
function saysMore(reply: Reply, seen: number | undefined): boolean | undefined {
  if (nextLink(reply)) return true;
  if (/rel="?(prev|first|last)/.test(String(reply.headers?.link))) return false;
  const flag = isObject(reply.value) ? (reply.value.has_more ?? reply.value.hasMore) : undefined;
  if (typeof flag === 'boolean') return flag;
  const total = Number(reply.headers?.['x-total-count'] ?? reply.headers?.['x-total']);
  return seen === undefined || Number.isNaN(total) ? undefined : seen < total;
}

function pageOf(tool: Tool, reply: Reply, at: Json | undefined): Page {
  const part = partOf(tool.output, reply);
  return {
    reply,
    part,
    items: isObject(part) && !Object.values(part).some(Array.isArray) ? [] : itemsOf(part),
    at,
    sure: true,
  };
}

async function* numbered(
  call: Call,
  paging: Paging & { style: 'page' | 'offset' },
  start: Json | undefined,
): AsyncGenerator<Page> {
  let seen = start === undefined ? 0 : paging.style === 'offset' ? (start as number) : undefined;
  let before: Page | undefined;
  for (let at = start; ; at = before.next) {
    const page = pageOf(call.tool, await attempts(call, { page: parametersFor(call, paging, at) }), at);
    const count = page.items.length;
    // A server that ignores the parameter sends the same page again.
    if (before && stringifyJson(before.items) === stringifyJson(page.items)) return yield { ...page, items: [] };
    if (seen !== undefined) seen += count;
    const said = saysMore(page.reply, seen);
    const short = count < (before?.items.length ?? Math.min(paging.pageSize ?? 0, SMALLEST_CAP));
    if (count === 0 || !(said ?? !short)) return yield page;
    before = {
      ...page,
      sure: said === true,
      next: paging.style === 'offset' ? seen : ((at as number | undefined) ?? paging.first) + 1,
    };
    yield before;
  }
}

async function* cursored(
  call: Call,
  paging: Paging & { style: 'cursor' },
  start: Json | undefined,
): AsyncGenerator<Page> {
  const visited = new Set<Json | undefined>();
  for (let at = start; ; ) {
    visited.add(at);
    const page = pageOf(call.tool, await attempts(call, { page: parametersFor(call, paging, at) }), at);
    const next = valueAt(page.reply.value, paging.next);
    if (!next || typeof next === 'object' || visited.has(next) || saysMore(page.reply, undefined) === false)
      return yield page;
    yield { ...page, next };
    at = next;
  }
}

// A link is never put in a position. One that only changes paging parameters becomes those parameters; for any other,
// a later call follows as many links again as the position counts.
async function* linked(call: Call, paging: Paging, start: Json | undefined): AsyncGenerator<Page> {
  const { tool } = call;
  const { [HOPS]: counted = 0, ...given } = isObject(start) ? start : {};
  const wanted = Number(counted);
  let hops = Object.keys(given).length > 0 ? wanted : 0;
  if (!Number.isInteger(wanted) || wanted - hops > MAX_PAGES) throw badPosition();
  const visited = new Set<string>();
  let link: string | undefined;
  for (let at = start; ; hops++) {
    const reply = await attempts(call, link ? { link } : { page: parametersFor(call, paging, at) });
    const page = pageOf(tool, reply, at);
    const asked = new URL(reply.url as string);
    const next = nextLink(reply);
    visited.add(asked.origin + pinnedTarget(call, asked, asked));
    if (!next || visited.has(next.origin + pinnedTarget(call, asked, next)))
      return yield hops < wanted ? { ...page, items: [] } : page;
    const parameters = link ? undefined : linkAsParameters(call, asked, next);
    at = { ...parameters, [HOPS]: String(hops + 1) };
    link = parameters ? undefined : pinnedTarget(call, asked, next);
    if (hops >= wanted) yield { ...page, next: at };
    if (link && next.origin !== asked.origin) {
      throw new Fault('DOWNSTREAM', {
        hint: 'The link to the next page leads to another origin, so it was not followed.',
      });
    }
  }
}

/** The pages of a paged tool from a position on, each fetched when it is asked for. */
export function pagesFrom(call: Call, paging: Paging, start: Json | undefined): AsyncGenerator<Page> {
  if (paging.style === 'link') return linked(call, paging, start);
  return paging.style === 'cursor' ? cursored(call, paging, start) : numbered(call, paging, start);
}
