import fs from 'node:fs';
import path from 'node:path';
import { generateSdk } from '@toolcharter/codegen/sdk';
import { compile, memoryFiles } from '@toolcharter/compiler';
import { expect, test } from 'vitest';
import { folderWith, REPOSITORY, toolcharter } from '../toolcharter.ts';
import { typeErrors } from './compile.ts';
import { ZOO } from './zoo.ts';

const SAME = `type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const is = <Wanted>() => <Given>(_: Given, ..._proof: Same<Wanted, Given> extends true ? [] : [never]) => {};`;

const USE = `import { createClient, type ZooAnimal } from './out/index.js';
${SAME}
const zoo = createClient({ baseUrl: 'http://zoo', confirm: ({ preview }) => preview !== '' });

// @ts-expect-error: in another contract
zoo.seeTree();
// @ts-expect-error: pinned
zoo.listAnimals({ park: 'south' });
const elsewhere = { name: 'Tom', park: 'south' };
// @ts-expect-error: pinned, through a variable
zoo.addAnimal(elsewhere);
// @ts-expect-error: a wrong type
zoo.addAnimal({ name: 1 });
// @ts-expect-error: a required input is missing
zoo.addAnimal();
// @ts-expect-error: an invented input
zoo.getTree({ depth: 1 });
// @ts-expect-error: not in the enum
zoo.addAnimal({ name: 'Tom', diet: 'hay' });
// @ts-expect-error: a wrong value in a map
zoo.addAnimal({ name: 'Tom', weights: { may: 'heavy' } });
// @ts-expect-error: a wrong place in a tuple
zoo.addAnimal({ name: 'Tom', place: [1] });
// @ts-expect-error: an upload is never a path
zoo.uploadPhoto({ photo: { path: 'a.png' } });
// @ts-expect-error: not paged
zoo.getTree.pages();

zoo.listAnimals({});
zoo.listAnimals({ constructor: 'a' });
zoo.uploadPhoto({ photo: { base64: 'AA==', filename: 'a.png' } });
const added = await zoo.addAnimal(
  { name: 'Tom', tag: 2n ** 60n, diet: null, weights: { may: 4 }, place: ['pen', 1], labels: { size: 1, fur: 'red' } },
  { idempotencyKey: 'k' },
);
// @ts-expect-error: data needs ok
added.data;
if (added.ok) {
  is<number | bigint>()(added.data.id);
  if (added.data.kind === 'cat') is<number>()(added.data.lives);
  else is<number | null | undefined>()(added.data.wings);
} else is<boolean>()(added.error.retryable);

const tree = await zoo.constructor();
if (tree.ok) is<string>()(tree.data.children[0].children[0].name);
for await (const animal of zoo.listAnimals.items()) is<ZooAnimal>()(animal);
for await (const page of zoo.listAnimals.pages()) if (page.ok) is<ZooAnimal[]>()(page.data);

const [first, second] = await zoo.$batch([{ tool: 'get_tree' }, { tool: 'add_animal', input: { name: 'Tom' } }]);
if (first.ok) is<string>()(first.data.children[0].name);
if (second.ok) is<ZooAnimal>()(second.data);
for (const each of await zoo.$batch(['a', 'b'].map((name) => ({ tool: 'add_animal' as const, input: { name } })))) {
  if (each.ok) is<ZooAnimal>()(each.data);
}
// @ts-expect-error: another tool's input
zoo.$batch([{ tool: 'get_tree', input: { name: 'Tom' } }, { tool: 'add_animal', input: { name: 'Tom' } }]);
// @ts-expect-error: in another contract
zoo.$batch([{ tool: 'see_tree' }]);
is<typeof zoo>()(await (async () => zoo)());
`;

async function generated(files) {
  const cwd = folderWith({ ...ZOO, 'package.json': '{"type":"module"}', ...files });
  expect(await toolcharter(['generate', 'sdk', '--contract', 'keeper', '--out', 'out'], { cwd })).toMatchObject({
    code: 0,
  });
  return cwd;
}

test('the types admit what the contract does and nothing else', async () => {
  const cwd = await generated({ 'use.ts': USE });
  expect(await typeErrors(cwd, ['use.ts', 'packages/sdk/adapters/count_branches.ts'])).toBe('');
});

test("the types also compile beside Node's and the DOM's", async () => {
  const cwd = await generated({
    'use.ts': `import { createClient } from './out/index.js';
      createClient({ env: process.env }).getTree({}, { signal: AbortSignal.timeout(1) });`,
  });
  const typeRoots = [path.join(REPOSITORY, 'node_modules/@types')];
  expect(
    await typeErrors(cwd, ['use.ts'], { lib: ['es2022', 'dom'], types: ['node'], typeRoots, skipLibCheck: true }),
  ).toBe('');
});

test('descriptions become doc comments, and only a deprecation becomes a tag', async () => {
  const types = fs.readFileSync(path.join(await generated({}), 'out/index.d.ts'), 'utf8');
  expect(types).toContain('   * Ends *\\/ export const broken');
  expect(types).toContain('   * \\@deprecated no');
  expect(types).toContain('   * @deprecated Works until 2999-01-01. Use `getTree`.\n   */\n  readonly oldTree:');
  expect(types).toMatch(/@deprecated \*\/\n {2}'odd key'\?: string/);
});

test('a parent that lists the children who extend it is no circular type', async () => {
  const cwd = await generated({
    'use.ts': `import type { ZooAnimal } from './out/index.js';
      export const cat: ZooAnimal = { kind: 'cat', legs: 4 };
      // @ts-expect-error: the parent's member is missing
      export const bird: ZooAnimal = { kind: 'bird' };`,
  });
  const { manifest } = compile('contracts', memoryFiles(ZOO));
  const ref = (name) => ({ $ref: `#/$defs/zoo.${name}` });
  const child = (kind) => ({ allOf: [ref('Animal'), { properties: { kind: { const: kind } }, required: ['kind'] }] });
  Object.assign(manifest.schemas, {
    'zoo.Animal': { properties: { legs: { type: 'integer' } }, required: ['legs'], oneOf: [ref('Cat'), ref('Bird')] },
    'zoo.Cat': child('cat'),
    'zoo.Bird': child('bird'),
  });
  const types = generateSdk(manifest, { contract: 'keeper', adapters: [] }).get('index.d.ts');
  fs.writeFileSync(path.join(cwd, 'out/index.d.ts'), types);
  expect(await typeErrors(cwd, ['use.ts'])).toBe('');
});
