import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { issueToken, linkWith, revoke } from '@toolcharter/gateway';
import { homeOf } from '@toolcharter/runtime';
import { compileFolder, contractCatalog } from '../admitted.ts';
import { type Args, type Command, CommandError, type Host } from '../command.ts';
import { asCommandError, durationFlag, STORE_FLAG, stateOptionsOf } from '../gateway/flags.ts';

const ACTIONS = ['contract', 'approver', 'revoke', 'revoke-name'];
const GOES_WITH = { caller: ['contract'], link: ['approver'], ttl: ['contract', 'approver'] };

// Whoever holds the secret may issue tokens on a machine that has no copy of the contracts.
function checkContract(name: string, dir: string, host: Host): void {
  if (fs.existsSync(path.resolve(host.cwd, dir))) contractCatalog(compileFolder(dir, host).manifest, name);
  else host.stderr.write(`There is no folder "${dir}", so the name "${name}" was not checked.\n`);
}

async function issue(args: Args, host: Host): Promise<void> {
  const { contract, caller, approver = '', link } = args.flags;
  const ttlMs = durationFlag(args, 'ttl');
  if (contract !== undefined) checkContract(contract, args.dir, host);
  if (link !== undefined && !/^https?:\/\/\S+$/.test(link))
    throw new CommandError("--link must be the gateway's address, such as http://127.0.0.1:8080.");
  const grant = contract === undefined ? { approver, ttlMs } : { contract, caller, ttlMs };
  const token = await issueToken(host.env.TOOLCHARTER_SECRET, grant, host.now());
  host.stdout.write(`${link ? linkWith(link, token) : token}\n`);
}

async function withdraw(args: Args, host: Host): Promise<void> {
  const { revoke: given = '', 'revoke-name': name } = args.flags;
  const token = (given === '-' ? await text(host.stdin) : given).trim();
  const state = stateOptionsOf(args, host);
  await revoke(name === undefined ? { token } : { name: name.trim() }, state, host.now());
  const where = state.store ? 'the shared store' : `the state in ${homeOf(host.env)}`;
  host.stderr.write(
    `Revoked ${name === undefined ? 'the token' : `every token issued so far to "${name}"`}, for gateways that use ${where}.\n`,
  );
}

export default {
  flags: {
    contract: { value: 'NAME', help: "Issue an agent's token, for this contract alone" },
    caller: {
      value: 'NAME',
      help: "The agent's name. Tokens with one name share keys and approvals. Default: a new name",
    },
    approver: { value: 'NAME', help: "Issue a person's token, which decides on writes and calls no tool" },
    link: { value: 'URL', help: "Print a link that opens the approvers' page at this address, signed in" },
    ttl: { value: 'TIME', help: 'How long it lasts. Default: 30d for an agent, 12h for an approver' },
    revoke: { value: 'TOKEN', help: 'Revoke this token; - reads it from standard input' },
    'revoke-name': { value: 'NAME', help: 'Revoke every token issued so far to this caller or approver' },
    redis: STORE_FLAG,
  },
  async run(args, host) {
    const [action, ...others] = ACTIONS.filter((name) => args.flags[name] !== undefined);
    if (!action || others.length > 0)
      throw new CommandError(`Give exactly one of ${ACTIONS.map((name) => `--${name}`).join(', ')}.`);
    for (const [flag, actions] of Object.entries(GOES_WITH)) {
      if (args.flags[flag] !== undefined && !actions.includes(action))
        throw new CommandError(`--${flag} goes with --${actions.join(' or --')}.`);
    }
    await (action.startsWith('revoke') ? withdraw : issue)(args, host).catch(asCommandError);
    return 0;
  },
} satisfies Command;
