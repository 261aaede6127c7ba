import { closest, type Tool } from '@toolcharter/runtime';
import { type CommandCatalog, type Listed, OWN_COMMANDS } from '@toolcharter/runtime/commands';
import { UsageError } from './usage-error.ts';

/** The words that may follow those of a group. */
export function nextWords(listing: readonly { command: string[] }[], depth: number): string[] {
  return [...new Set(listing.flatMap(({ command }) => command[depth] ?? []))];
}

/** What a group's words list; nothing for any other words. */
export function listingOf(words: string[], catalog: CommandCatalog): Listed[] {
  const node = catalog.command(words);
  return node && 'listing' in node ? node.listing : [];
}

function guess(words: string[], catalog: CommandCatalog): string[] {
  const byName = catalog.tool(words.join('_').replaceAll('-', '_'));
  if (byName) return byName.command;
  if (catalog.command(words.toReversed())) return words.toReversed();
  const found: string[] = [];
  for (const word of words) {
    const known = [...listingOf(found, catalog), ...(found.length === 0 ? OWN_COMMANDS : [])];
    const near = closest(word, nextWords(known, found.length));
    if (near === undefined) break;
    found.push(near);
  }
  return found;
}

/** ` Its commands: a, b.`, for a group. */
export function choicesIn(words: string[], catalog: CommandCatalog): string {
  const next = nextWords(listingOf(words, catalog), words.length);
  return next.length > 20 ? ' Add --help to see the commands.' : ` Choose from: ${next.join(', ')}.`;
}

/** The tool that these words name, or `undefined` for a group. */
export function resolveCommand(words: string[], catalog: CommandCatalog): Tool | undefined {
  let depth = words.length;
  let node = catalog.command(words);
  while (!node && depth > 0) node = catalog.command(words.slice(0, --depth));
  const tool = node && 'tool' in node ? catalog.tool(node.tool) : undefined;
  if (depth === words.length) return tool;
  if (tool) {
    throw new UsageError(
      `"${words[depth]}" is not expected here. Inputs are flags, and a value with spaces needs quotes.`,
    );
  }
  const near = guess(words, catalog);
  const differs = near.length > depth || near.some((word, index) => word !== words[index]);
  const advice = differs ? ` Did you mean "${near.join(' ')}"?` : choicesIn(words.slice(0, depth), catalog);
  throw new UsageError(
    `There is no command "${words.join(' ')}" in this contract.${advice}`,
    undefined,
    'UNKNOWN_TOOL',
  );
}
