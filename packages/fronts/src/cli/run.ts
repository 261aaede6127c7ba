import { type Envelope, failure } from '@toolcharter/runtime';
import { type CommandCatalog, type OutputFormat, withCommands } from '@toolcharter/runtime/commands';
import { type Globals, readGlobals, unknownFlag } from './globals.ts';
import { type CliHost, write } from './host.ts';
import { print } from './print.ts';
import { choicesIn, resolveCommand } from './resolve.ts';
import { tokenise } from './tokens.ts';
import { UsageError } from './usage-error.ts';

async function dispatch(words: string[], globals: Globals, catalog: CommandCatalog, host: CliHost): Promise<number> {
  const { switches, format, others } = globals;
  const [first, ...rest] = words;
  if (switches.has('version')) {
    const { name, version } = catalog.contract;
    // Beside a command it may be meant as an input, and exit 0 would then pass for a call that was made.
    if (first) throw new UsageError('--version takes no command. An input of that name is --input-version.', 'version');
    if (format) return print({ ok: true, data: { name, version }, meta: {} }, format, host);
    await write(host.stdout, `${version}\n`);
    return 0;
  }
  if (first === 'help' || switches.has('help') || (first === undefined && others.length === 0)) {
    return (await import('./help.ts')).help(first === 'help' ? rest : words, format, catalog, host);
  }
  const own = first === 'auth' || first === 'completion';
  const tool = own ? undefined : resolveCommand(words, catalog);
  if (tool) return (await import('./call.ts')).call(tool, globals, host);
  if (first && !own) throw new UsageError(`"${words.join(' ')}" is a group of commands.${choicesIn(words, catalog)}`);
  if (first === 'auth') return (await import('./auth.ts')).auth(rest, globals, host);
  if (others[0]) throw unknownFlag(others[0].name, []);
  return (await import('./completion.ts')).completionScript(rest, host);
}

/** The envelope for something thrown. */
export function failureOf(error: unknown, host: CliHost, verbose: boolean): Envelope {
  if (error instanceof UsageError) return error.envelope;
  if (verbose) host.stderr.write(`${(error as Error).stack}\n`);
  return failure('INTERNAL', 'The CLI failed unexpectedly.', { hint: 'Run it again with --verbose to see why.' });
}

/** Runs one contract's command line and resolves to its exit code. It never prompts and never rejects. */
export async function runCli(argv: string[], host: CliHost): Promise<number> {
  let format: OutputFormat | undefined;
  try {
    const catalog = 'command' in host.catalog ? host.catalog : withCommands(host.catalog);
    if (argv[0] === 'completion' && argv[1] === 'candidates') {
      return await (await import('./completion.ts')).printCandidates(argv.slice(2), catalog, host);
    }
    const { words, flags } = tokenise(argv);
    const globals = readGlobals(flags);
    format = globals.format;
    return await dispatch(words, globals, catalog, host);
  } catch (error) {
    return print(failureOf(error, host, argv.includes('--verbose')), format, host);
  }
}
