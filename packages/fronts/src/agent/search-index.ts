import type { Tool } from '@toolcharter/runtime';
import MiniSearch from 'minisearch';

/** The best tools for a query, best first. */
export type Search = (query: string, limit: number) => Tool[];

/** Indexes tools by name, summary and description. */
export function indexTools(tools: Tool[]): Search {
  const index = new MiniSearch({ fields: ['name', 'summary', 'description'] });
  index.addAll(tools.map(({ name, summary, description }, id) => ({ id, name, summary, description })));
  return (query, limit) =>
    index
      .search(query)
      .slice(0, limit)
      .map(({ id }) => tools[id] as Tool);
}
