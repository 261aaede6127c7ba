import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { forgeExample, toolcharter } from '../toolcharter.ts';
import { shop, workspace } from './shop.ts';

test('the same import again changes nothing', async () => {
  const { allow, snapshot } = workspace();
  await allow('all');
  const before = snapshot();
  expect((await allow('all')).stdout).toContain('No file changes.');
  expect(snapshot()).toEqual(before);
});

test('a new description is stored and reported, and edits and names stay', async () => {
  const { cwd, allow, allowed, read, write, errors } = workspace();
  await allow('pets');
  const renamed = `# Ours.\n${read('contracts/shop/tools/list_pets.yaml').replace('list_pets', 'find_animals')}output: { maxItems: 5 }\n`;
  fs.rmSync(path.join(cwd, 'contracts/shop/tools/list_pets.yaml'));
  write('contracts/shop/tools/find_animals.yml', renamed);
  const contract = `\ufeff${read('contracts/clerk.contract.yaml')}`
    .replace(/ {2}list_pets(.*)/, '  find_animals$1 # reviewed')
    .replaceAll('\n', '\r\n');
  write('contracts/clerk.contract.yaml', contract);

  const next = shop();
  delete next.paths['/orders'];
  next.paths['/toys'] = { get: { operationId: 'listToys', responses: {} } };
  next.paths['/pets/{id}'].delete.operationId = 'removePet';
  next.components.schemas.Pet.properties.age = { type: 'integer' };
  write('shop.json', next);
  const { stdout } = await allow('all');

  expect(stdout).toContain('1 added, 1 removed, 3 changed');
  expect(stdout).toContain('~ GET /pets (find_animals): its reply changed');
  expect(stdout).toContain('~ POST /pets (create_pet): new input age');
  expect(stdout).toContain('- GET /orders');
  expect(read('contracts/shop/openapi.json')).toBe(read('shop.json'));
  expect(read('contracts/shop/tools/find_animals.yml')).toBe(renamed);
  expect(read('contracts/shop/tools/delete_pet.yaml')).toContain('http: removePet');
  expect(read('contracts/clerk.contract.yaml').replace('  list_toys: { effect: read, version: 1 }\r\n', '')).toBe(
    contract,
  );
  expect(allowed()).toEqual(['find_animals', 'create_pet', 'delete_pet', 'list_toys']);
  expect(await errors()).toEqual([]);
});

test('a tool whose operation is gone is named and left in place', async () => {
  const { allow, run, write, snapshot } = workspace();
  await allow('all');
  write('shop.json', {
    ...shop(),
    paths: { '/pets': shop().paths['/pets'] },
    servers: [{ url: 'http://127.0.0.1:2' }],
  });
  const { stdout, stderr } = await run('import', 'shop.json', '--service', 'shop');
  expect(stderr).toContain('"list_orders" calls listOrders, which the description does not have');
  expect(stderr).toContain('The server is now http://127.0.0.1:2');
  expect(stdout).toContain('2 errors');
  expect(snapshot()).toHaveProperty(['shop/tools/list_orders.yaml']);
});

test('a second contract shares the Tool Specs, at their major version and without their waivers', async () => {
  const cwd = forgeExample();
  const read = (file) => fs.readFileSync(path.join(cwd, 'contracts', file), 'utf8');
  const before = read('forge/tools/create_issue.yaml');
  await toolcharter(
    ['import', 'contracts/forge/openapi.yaml', '--service', 'forge', '--contract', 'second', '--allow', 'all'],
    { cwd },
  );
  expect(read('forge/tools/create_issue.yaml')).toBe(before.replace('[triage]', '[triage, second]'));
  expect(read('second.contract.yaml')).toContain('comment_on_issue: { effect: write, version: 1 }');
  expect((await toolcharter(['check'], { cwd })).code).toBe(0);
});

test('what a contract rules out, or pins to the wrong type, is skipped by name', async () => {
  const { allow, allowed, read, write, errors } = workspace({
    ...shop(),
    paths: {
      ...shop().paths,
      '/n/{id}': { get: { parameters: [{ in: 'path', name: 'id', schema: { type: 'integer' } }] } },
    },
  });
  await allow('deletePet');
  write(
    'contracts/clerk.contract.yaml',
    `${read('contracts/clerk.contract.yaml')}never: [shop/createPet]\npin: { id: one }\n`,
  );
  const { stderr } = await allow('all');
  expect(stderr).toMatch(/skipped POST \/pets: .*never.*\n.*skipped GET \/n\/\{id\}/);
  expect(allowed()).toEqual(['delete_pet', 'list_pets', 'list_orders']);
  expect(await errors()).toEqual([]);
});

test('two services with the same operations share a contract', async () => {
  const { allow, allowed, run, errors } = workspace();
  await allow('listPets');
  await run('import', 'shop.json', '--service', 'zoo', '--contract', 'clerk', '--allow', 'listPets');
  expect(allowed()).toEqual(['list_pets', 'zoo_list_pets']);
  expect(await errors()).toEqual([]);
});

test.each(['clerk.contract.yaml', 'shop/service.yaml', 'shop/tools/list_pets.yaml'])(
  'a broken %s stops it',
  async (file) => {
    const { allow, write, snapshot } = workspace();
    await allow('reads');
    write(`contracts/${file}`, 'format: [1\n');
    const before = snapshot();
    expect(await allow('all')).toMatchObject({ code: 1, stderr: expect.stringContaining(file) });
    expect(snapshot()).toEqual(before);
  },
);
