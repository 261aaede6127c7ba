import { isFault } from '../fault.ts';
import type { Paging } from '../manifest.ts';
import type { Call } from '../pipeline/call.ts';
import { Basket, cut, type Limits, type Piece, sliceValue } from './cut.ts';
import { MAX_PAGES, type Page, pagesFrom } from './paging.ts';
import type { Position } from './position.ts';
import { type ListView, listIn, pickFields } from './shape.ts';

function positionIn(page: Page, index: number): Position | undefined {
  if (index < page.items.length) return { page: page.at, skip: index };
  return page.next === undefined ? undefined : { page: page.next };
}

/**
 * Gathers a paged tool's items from a position on. With `maxItems` in the Tool Spec it asks for pages until it has
 * that many; without, it returns one page. Where the service does not say whether more follows, the next page is read
 * to find out.
 */
export async function collect(call: Call, paging: Paging, limits: Limits, from: Position): Promise<Piece> {
  const { output } = call.tool;
  const pages = pagesFrom(call, paging, from.page);
  let page = (await pages.next()).value as Page;
  // Some services leave an empty list out, even on a page that has a next one.
  const found = listIn(page.part) ?? (page.next === undefined ? undefined : listIn([]));
  if (!found) return cut(output, page.reply, limits, from);
  // `fields` describes the items, so with it the object around them goes.
  const list: ListView = output.fields ? { items: found.items, wrap: (items) => items } : found;
  const basket = new Basket(limits, list);
  const ending = (next: Position | undefined, meta?: Piece['meta']): Piece => ({
    data: list.wrap(basket.items),
    empty: basket.items.length === 0 && !next,
    next,
    meta,
  });

  for (let count = 1, index = from.skip ?? 0; ; count++, index = 0) {
    for (; index < page.items.length; index++) {
      const item = pickFields(output.fields, page.items[index] ?? null);
      if (!from.bytes && basket.add(item)) continue;
      if (basket.items.length > 0) return ending(positionIn(page, index));
      return sliceValue(
        item,
        { ...positionIn(page, index), bytes: from.bytes },
        limits.maxBytes,
        positionIn(page, index + 1),
      );
    }
    const next = positionIn(page, index);
    if (output.maxItems === undefined && basket.items.length > 0) {
      // A first call is one request. The next reads this page again, to notice a service that ignores the parameter.
      if (next && !page.sure && from.page === undefined && !from.skip) return ending({ skip: index });
      basket.close();
    }
    if (!next || (basket.full && page.sure) || count >= MAX_PAGES) return ending(next);
    try {
      page = (await pages.next()).value as Page;
    } catch (error) {
      if (!isFault(error) || basket.items.length === 0 || call.options.signal?.aborted) throw error;
      return ending(next, {
        warnings: [`The next page could not be read (${error.reason}). Continue from meta.next to try it again.`],
      });
    }
  }
}
