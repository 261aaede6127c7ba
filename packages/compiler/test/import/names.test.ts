import { BUILT_IN_COMMANDS } from '@toolcharter/runtime';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameOperations } from '../../src/import/names.ts';

const NOTHING = { tools: [], commands: [] };
const operation = (route, operationId = undefined, ...tags) => ({
  method: route.split(' ')[0],
  path: route.split(' ')[1],
  operationId,
  tags,
});
const named = (operations, taken = NOTHING) =>
  nameOperations(operations, 'shop', taken).map(({ tool, command }) => `${tool}: ${command}`);

test.each([
  [
    operation('GET /repos/{o}/{r}/issues', 'issues/list-for-repo', 'issues'),
    'issues_list_for_repo: issues list-for-repo',
  ],
  [operation('GET /repos/{o}/{r}/issues', 'issueListIssues', 'issue'), 'issue_list_issues: issue list'],
  [operation('GET /repos/{o}/{r}', 'repoGet', 'repository'), 'repo_get: repository get'],
  [operation('GET /admin/cron', 'adminCronList', 'admin'), 'admin_cron_list: admin cron-list'],
  [operation('GET /pets/{id}', 'getPetById'), 'get_pet_by_id: pets get-by-id'],
  [operation('GET /drive/v3/files', 'drive.files.list'), 'drive_files_list: files list'],
  [
    operation('PUT /vms/{id}', 'VirtualMachines_CreateOrUpdate'),
    'virtual_machines_create_or_update: virtual-machines create-or-update',
  ],
  [operation('GET /items/{id}', 'read_item_items__id__get'), 'read_item: items read'],
  [operation('GET /users', 'listUsersUsingGET_1', 'user-controller'), 'list_users: user list'],
  [operation('DELETE /drafts/{id}', 'delete'), 'delete_drafts: drafts delete'],
  [operation('POST /teapots', '新建茶壶', '茶壶'), 'create_teapot: teapots create'],
  [operation('GET /茶壶'), 'get_cha_hu: cha-hu get'],
  [operation('GET /api/v2/customers/{id}/cards'), 'list_customer_cards: customers list-cards'],
  [operation('POST /join_channel'), 'join_channel: channel join'],
  [operation('POST /#X-Amz-Target=Sqs.ListQueues', 'ListQueues'), 'list_queues: queues list'],
  [operation('GET /users', 'getUsers'), 'get_users: users list'],
  [operation('POST /invoices/{id}/pay'), 'pay_invoice: invoices pay'],
  [operation('POST /auth/token', 'createToken', 'auth'), 'create_token: shop-auth create-token'],
  [operation('GET /x', 'experimentalList'), 'shop_experimental_list: experimental list'],
])('names operation %#', (each, names) => {
  expect(named([each])).toEqual([names]);
});

test('ids that repeat, or that only spell out the path, give way to the path', () => {
  expect(
    named([operation('GET /nuts', 'list'), operation('GET /bolts', 'getAll'), operation('GET /pins', 'getAll')]),
  ).toEqual(['list_nuts: nuts list', 'list_bolts: bolts get-all', 'list_pins: pins get-all']);
  const spelt = [...'abcdefghij'].map((letter) =>
    operation(`POST /v1/${letter}ats/{id}`, `Post${letter.toUpperCase()}atsId`),
  );
  expect(named(spelt)[2]).toBe('update_cat: cats update');
});

test("a name that another service holds gets this service's in front", () => {
  expect(named([operation('GET /pets', 'listPets')], { tools: ['list_pets'], commands: [['pets']] })).toEqual([
    'shop_list_pets: shop-pets list',
  ]);
});

const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom(
    'auth',
    'help',
    'con',
    'get',
    'list',
    'pets',
    'Pets',
    'a_1',
    'a1',
    '__proto__',
    '茶',
    '9',
    'x'.repeat(90),
    'word-'.repeat(30),
  ),
);
const operations = fc.uniqueArray(
  fc.record({
    method: fc.constantFrom('GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'M-SEARCH'),
    path: fc
      .array(
        fc.oneof(
          text,
          text.map((name) => `{${name}}`),
        ),
        { maxLength: 4 },
      )
      .map((parts) => `/${parts.join('/')}`),
    operationId: fc.option(
      fc.array(text, { maxLength: 3 }).map((parts) => parts.join('.')),
      { nil: undefined },
    ),
    tags: fc.array(text, { maxLength: 2 }),
  }),
  { selector: ({ method, path }) => `${method} ${path}`, maxLength: 30, size: 'max' },
);

test('any operations get valid, distinct names, whatever their order and whatever is taken', () => {
  const taken = { tools: ['list_pets', 'get', 'shop_list_pets'], commands: [['pets'], ['shop', 'get', 'more']] };
  const property = fc.property(operations, (all) => {
    const names = nameOperations(all, 'shop', taken);
    const tools = [...taken.tools, ...names.map(({ tool }) => tool)];
    const commands = [
      ...BUILT_IN_COMMANDS,
      ...taken.commands.map((words) => words.join(' ')),
      ...names.map(({ command }) => command),
    ];
    expect(tools.filter((tool) => !/^[a-z][a-z0-9_]{0,63}$/.test(tool))).toEqual([]);
    expect(new Set(tools).size).toBe(tools.length);
    expect(names.filter(({ command }) => !/^[a-z][a-z0-9-]* [a-z0-9][a-z0-9-]*$/.test(command))).toEqual([]);
    expect(
      commands.filter((one, index) =>
        commands.some((other, place) => place !== index && `${other} `.startsWith(`${one} `)),
      ),
    ).toEqual([]);
    expect(nameOperations(all.toReversed(), 'shop', taken).toReversed()).toEqual(names);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
