import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { copyOfRepository, REPOSITORY, temporaryFolder } from './shell.ts';

const TURBO = path.join(REPOSITORY, 'node_modules/.bin/turbo');
const GENERATED = ['@example/agent-tools', '@example/cli', '@example/sdk'];

const folder = temporaryFolder();
afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

let copy;
let before;
beforeAll(async () => {
  copy = await copyOfRepository(folder);
  before = await hashes();
});

/** The cache key of each package that has a build. */
async function hashes() {
  const { tasks } = JSON.parse(await copy.run('"$TURBO" run build --dry=json', { TURBO }));
  return new Map(tasks.filter(({ command }) => command !== '<NONEXISTENT>').map((task) => [task.package, task.hash]));
}

test.each([
  ['contracts/triage.contract.yaml', GENERATED],
  ['contracts/forge/tools/new_tool.yaml', GENERATED],
  ['packages/sdk/adapters/new_adapter.ts', GENERATED],
  ['apps/cli/README.md', ['@example/cli']],
  ['packages/codegen/src/sdk/index.ts', [...GENERATED, '@toolcharter/cli', '@toolcharter/codegen']],
  ['packages/runtime/test/new.test.ts', []],
  ['docs/sdk.md', []],
])('an edit to %s rebuilds exactly %j', async (file, rebuilt) => {
  await copy.run('mkdir -p "$(dirname "$FILE")" && echo >> "$FILE"', { FILE: file });
  const after = await hashes().finally(() => copy.run('git reset -q --hard && git clean -qfd'));
  expect([...after.keys()].filter((name) => after.get(name) !== before.get(name)).sort()).toEqual(rebuilt);
});

const manifest = (home) => JSON.parse(copy.read(`${home}/package.json`));

test('the root package is the command, with the same version and dependencies', () => {
  const essentials = ({ version, dependencies, optionalDependencies }) => ({
    version,
    dependencies,
    optionalDependencies,
  });
  expect(essentials(manifest('.'))).toEqual(essentials(manifest('apps/toolcharter')));
  expect(copy.read('package.json')).not.toContain('workspace:');
});

test('every published package is in the fixed group of its scope', () => {
  const homes = ['packages', 'apps'].flatMap((top) =>
    fs.readdirSync(path.join(folder, top)).map((name) => `${top}/${name}`),
  );
  const names = ['contracts', ...homes]
    .map(manifest)
    .filter((each) => !each.private)
    .map(({ name }) => name)
    .sort();
  const { fixed } = JSON.parse(copy.read('.changeset/config.json'));
  expect(fixed.map((group) => group.toSorted())).toEqual(
    ['@example/', '@toolcharter/'].map((scope) => names.filter((name) => name.startsWith(scope))),
  );
});
