import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { Listing } from './listing.ts';

/** A table of the tokens that each definition takes, dearest first, with their total. */
export function costTable({ rows }: Listing): string {
  const costs = rows
    // A description may spell one of the tokenizer's own markers, which is then plain text.
    .map(({ name, cost }) => ({ name, tokens: countTokens(JSON.stringify(cost), { disallowedSpecial: new Set() }) }))
    .sort((a, b) => b.tokens - a.tokens);
  const total = costs.reduce((sum, { tokens }) => sum + tokens, 0);
  const lines = [
    { tokens: 'tokens', name: 'tool' },
    ...costs,
    { tokens: total, name: "in all, by OpenAI's o200k_base" },
  ];
  return lines.map(({ tokens, name }) => `${String(tokens).padStart(8)}  ${name}\n`).join('');
}
