import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { startDemo } from '@toolcharter/demo';
import { expect, onTestFinished, test } from 'vitest';
import { startRegistry } from './registry.ts';
import { installPacked, REPOSITORY, shell, temporaryFolder } from './shell.ts';

const FOLDERS = { contracts: 'contracts', sdk: 'packages/sdk', 'agent-tools': 'packages/agent-tools', cli: 'apps/cli' };

const CREATE_ORDER = `format: 1
tool: create_order
version: 1.0.0
allowedBy: [desk]
summary: Place an order for one item.
effect: write
http: createOrder
command: orders create
preview: Order "{item}".
idempotency: { header: Idempotency-Key }
`;

const THIRD_PARTY = `import { createTools } from '@acme/agent-tools/desk';
import { createClient } from '@acme/sdk/desk';

const made = await createClient({ confirm: () => true }).createOrder({ item: 'Sencha', quantity: 1 });
const read = await createTools().find(({ name }) => name === 'get_order').execute({ id: made.data.id });
console.log(JSON.stringify(read));
`;

async function throughTheGate(team) {
  await team.run('git init -q -b main && toolcharter init --scope @acme');
  await team.run('toolcharter import "$SOURCE" --service orders --contract desk --allow reads', {
    SOURCE: path.join(REPOSITORY, 'contracts/orders/openapi.yaml'),
  });
  await team.run('git add -A && git commit -qm Start && git switch -qc create-order');

  team.write('contracts/orders/tools/create_order.yaml', CREATE_ORDER);
  const rejected = await team.attempt('git add -A && git commit -qm "Add a tool" && toolcharter gate --base main');
  expect([rejected.code, rejected.stdout + rejected.stderr]).toEqual([1, expect.stringContaining('no-contract-entry')]);

  const contract = 'contracts/desk.contract.yaml';
  team.write(contract, team.read(contract).replace(/^allow:\n/m, '$&  create_order: { effect: write, version: 1 }\n'));
  expect((await team.attempt('git commit -qam "Allow it" && toolcharter gate --base main')).code).toBe(1);
  await team.run('toolcharter change --base main && git add -A && git commit -qm "Add the changeset"');
  await team.run('toolcharter gate --base main');
  await team.run('git switch -q main && git merge -q create-order');
}

/** As the release workflow does it: with the repository's own copy of the toolchain and no other. */
async function release(team, registry) {
  await team.run('pnpm install && pnpm run changeset:version && git add -A && git commit -qm Version');
  await team.run('pnpm install --frozen-lockfile && pnpm --silent toolcharter gate --base HEAD~1');
  expect(await team.run('pnpm build')).toMatch(/0 cached, 3 total/);
  expect(await team.run('pnpm build')).toMatch(/3 cached, 3 total/);
  expect(await team.run('git status --porcelain')).toBe('');

  const targets = await team.run('pnpm config get registry && pnpm config get @acme:registry', registry.env);
  for (const target of targets.trim().split('\n')) expect(new URL(target).hostname).toBe('127.0.0.1');
  await team.run('pnpm run changeset:publish', registry.env);

  for (const [name, folder] of Object.entries(FOLDERS)) {
    const { versions } = await (await fetch(`${registry.url}@acme%2f${name}`)).json();
    expect(Object.keys(versions)).toEqual(['0.2.0']);
    expect(team.read(`${folder}/CHANGELOG.md`)).toMatch(/## 0\.2\.0.*create_order/s);
  }
}

async function useAsThirdParty(folder, registry, demo) {
  const env = { ...demo.env, TOOLCHARTER_HOME: path.join(folder, 'home') };
  const user = shell(folder, { ...env, bin: path.join(folder, 'node_modules/.bin') });
  user.write('package.json', '{ "private": true }');
  user.write('use.mjs', THIRD_PARTY);
  await user.run('npm install @acme/sdk @acme/cli @acme/agent-tools', registry.env);

  const { data } = JSON.parse(await user.run('node use.mjs'));
  expect(data).toMatchObject({ item: 'Sencha' });
  expect(JSON.parse(await user.run(`desk orders get --id ${data.id}`)).data).toEqual(data);
  expect((await user.attempt('desk orders create --item Assam --quantity 1')).code).toBe(9);

  const client = new Client({ name: 'third-party', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({
      command: path.join(folder, 'node_modules/.bin/acme-mcp'),
      args: ['--contract', 'desk'],
      env,
    }),
  );
  const reply = await client.callTool({ name: 'get_order', arguments: { id: data.id } }).finally(() => client.close());
  expect(JSON.parse(reply.content[0].text).data).toEqual(data);
}

test('a team gates and releases a change, and a third party uses the release', async () => {
  const folder = temporaryFolder();
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  const demo = await startDemo();
  onTestFinished(() => demo.close());
  const registry = await startRegistry(path.join(folder, 'registry'), '@acme');
  onTestFinished(() => void registry.stop());

  await throughTheGate(shell(path.join(folder, 'team'), { bin: await installPacked(folder) }));
  await release(shell(path.join(folder, 'team')), registry);
  await useAsThirdParty(path.join(folder, 'user'), registry, demo);
});
