import { type AgentTool, createTools } from '@toolcharter/fronts/agent';
import { type Catalog, toolsOf } from '@toolcharter/runtime';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { HELD_OUT } from './held-out.ts';
import { MORE_PHRASINGS, PHRASINGS } from './phrasings.ts';

const GOAL = 0.9;

const tokensOf = (tools: AgentTool[]): number =>
  countTokens(JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))));

/** How often a right tool is among the first five that `search_tools` gives. Only the tuning sets' misses are shown. */
export async function recall(catalog: Catalog): Promise<boolean> {
  const tools = createTools(catalog, { search: true });
  const operations = new Map(
    toolsOf(catalog).map(({ name, binding }) => [name, binding.kind === 'http' && binding.operationId]),
  );
  const missesIn = async (phrasings: typeof PHRASINGS): Promise<string[]> => {
    const misses: string[] = [];
    for (const [query, ...right] of phrasings) {
      const envelope = await (tools[0] as AgentTool).execute({ query });
      if (!envelope.ok) throw new Error(envelope.error.message);
      const found = (envelope.data as { name: string }[]).map(({ name }) => String(operations.get(name)));
      if (!found.some((id) => right.includes(id))) misses.push(`Missed "${query}": ${found.join(', ')}`);
    }
    return misses;
  };
  const [missed, more, heldOut] = [await missesIn(PHRASINGS), await missesIn(MORE_PHRASINGS), await missesIn(HELD_OUT)];
  for (const miss of [...missed, ...more]) console.log(miss);
  console.table({
    'in the top five': `${PHRASINGS.length - missed.length} of ${PHRASINGS.length}`,
    'in the top five, more': `${MORE_PHRASINGS.length - more.length} of ${MORE_PHRASINGS.length}`,
    'in the top five, held out': `${HELD_OUT.length - heldOut.length} of ${HELD_OUT.length}`,
    'tokens with search': tokensOf(tools),
    'tokens without': tokensOf(createTools(catalog)),
  });
  return 1 - missed.length / PHRASINGS.length >= GOAL;
}
