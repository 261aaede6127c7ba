import { authStatus, type CredentialStatus, type LoginRequest, login, logout } from '@toolcharter/runtime';
import { admitted, compileFolder, contractCatalog } from '../admitted.ts';
import { type Command, CommandError } from '../command.ts';
import { actionOf, explained, FORMAT_FLAG, pipedText, SETTING_FLAGS, settingOptions } from '../settings/options.ts';

type Result = CredentialStatus & { removed?: boolean };

function lineOf({ service, scheme, set, source, hint, removed }: Result): string {
  const state = set ? `from ${source}.` : 'not set.';
  if (removed === undefined) return `${service} ${scheme}: ${[state, hint ?? []].flat().join(' ')}\n`;
  return `${service} ${scheme}: ${removed ? 'logged out' : 'nothing was stored'}.${set ? ` ${source} is still set.` : ''}\n`;
}

export default {
  words: ['login|status|logout', '[SERVICE]'],
  flags: {
    service: { value: 'NAME', help: 'The service, where there are several' },
    scheme: { value: 'NAME', help: "One of the service's schemes, where it has several" },
    contract: { value: 'NAME', help: "Only this contract's services" },
    store: {
      value: 'STORE',
      help: 'Where login keeps the secret that is piped in',
      choices: ['keyring', 'file'],
      default: 'keyring',
    },
    format: FORMAT_FLAG,
    ...SETTING_FLAGS,
  },
  async run(args, host) {
    const { dir, words, flags } = args;
    const action = actionOf(words[0], ['login', 'status', 'logout']);
    if (words[1] && flags.service) throw new CommandError('Name the service once. A secret goes on standard input.');
    // Logging in or out needs only the service files, so a Tool Spec that is still a draft does not stop it.
    const compilation = compileFolder(dir, host);
    const { manifest } = compilation.broken.services.length > 0 ? await admitted(dir, host) : compilation;
    const catalog = flags.contract === undefined ? manifest : contractCatalog(manifest, flags.contract);
    const request: LoginRequest = {
      service: flags.service ?? words[1],
      scheme: flags.scheme,
      store: flags.store as LoginRequest['store'],
      readSecret: () => pipedText(host),
      showCode: ({ url, code }) => host.stderr.write(`Open ${url} and enter the code ${code}\n`),
    };
    const run = { login, logout, status: authStatus }[action];
    const results = [
      await explained<Result | Result[]>(() => run(catalog, settingOptions(args, host), request)),
    ].flat();
    if (flags.format === 'json') host.stdout.write(`${JSON.stringify({ credentials: results }, null, 2)}\n`);
    else host.stdout.write(results.map(lineOf).join('') || 'No service asks for a credential.\n');
    return 0;
  },
} satisfies Command;
