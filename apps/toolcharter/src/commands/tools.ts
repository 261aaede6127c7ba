import type { Provider } from '@toolcharter/fronts/providers';
import { admitted, contractCatalog } from '../admitted.ts';
import { type Command, CommandError } from '../command.ts';
import { plainListing, providerListing } from '../tools/listing.ts';

const STRICT_FORMATS = ['openai', 'openai-responses', 'anthropic'];

export default {
  flags: {
    contract: { value: 'NAME', help: 'The contract', required: true },
    format: {
      value: 'FORMAT',
      help: 'Whose definitions',
      choices: ['json', ...STRICT_FORMATS, 'gemini'],
      default: 'json',
    },
    strict: { help: "Use the provider's strict mode, for each tool that allows it" },
    search: { help: 'List the four tools that search, describe, read and write' },
    cost: { help: 'Print the tokens that each definition takes in context' },
  },
  async run({ dir, flags: { contract = '', format = '' }, switches }, host) {
    const [search, strict] = [switches.has('search'), switches.has('strict')];
    if (strict && !STRICT_FORMATS.includes(format)) {
      throw new CommandError(`--strict needs --format to be one of: ${STRICT_FORMATS.join(', ')}.`);
    }
    const catalog = contractCatalog((await admitted(dir, host)).manifest, contract);
    const listing = await (format === 'json'
      ? plainListing(catalog, search)
      : providerListing(catalog, format as Provider, { search, strict }));
    if (switches.has('cost')) {
      host.stdout.write((await import('../tools/cost.ts')).costTable(listing));
      return 0;
    }
    // A large contract is read by programs, and indenting would treble its size.
    const indent = listing.rows.length > 100 ? undefined : 2;
    host.stdout.write('[');
    for (const [index, { shown }] of listing.rows.entries()) {
      host.stdout.write(`${index > 0 ? ',' : ''}\n${JSON.stringify(shown, null, indent)}`);
    }
    host.stdout.write('\n]\n');
    for (const { tool, input, message } of listing.notes) {
      host.stderr.write(`note: ${tool ? `${[tool, input].filter(Boolean).join('.')}: ` : ''}${message}\n`);
    }
    return 0;
  },
} satisfies Command;
