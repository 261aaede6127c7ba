import { describe, expect, test } from 'vitest';
import { COMPILER_RULES } from '../src/index.ts';
import { compileShop, places, SHOP } from './project.ts';

const [DESK, SERVICE, LIST, ADD, API] = [
  'desk.contract.yaml',
  'service.yaml',
  'list_orders.yaml',
  'add_order.yaml',
  'openapi.yaml',
];

// File, text, its replacement, the one finding as "rule line:column", and words that it must hold.
const MISTAKES = [
  [DESK, 'purpose:', 'purpos:', 'invalid-file 4:1', 'Did you mean "purpose"?'],
  [DESK, 'version: 1.0.0', 'version: 1.10', 'invalid-file 3:1', '1.10 becomes 1.1'],
  [DESK, 'read, version: 1', 'read, version: 1.0.0', 'invalid-file 7:32', 'major version alone'],
  [DESK, 'effect: read', 'effect: reed', 'invalid-file 7:18', 'Did you mean "read"?'],
  [DESK, 'format: 1', 'format: 2\nnew: true', 'invalid-file 1:1', 'Upgrade'],
  [DESK, 'format: 1', 'format: "1"', 'invalid-file 1:1', 'Remove the quotes'],
  [DESK, 'format: 1\n', '', 'invalid-file 1:1', 'format: 1'],
  [DESK, 'contract: desk', 'contract: till', 'invalid-file 2:1', 'named for "desk"'],
  [DESK, 'say:', 'pin: {}\nsay:', 'invalid-file 10:1', '"pin" is a duplicate'],
  [DESK, 'TIMEOUT', 'TIME_OUT', 'invalid-file 11:3', 'Did you mean "TIMEOUT"?'],
  [DESK, '  TIMEOUT', '\tTIMEOUT', 'invalid-file 11:1', 'Indent with spaces'],
  [DESK, 'say:', '<<<<<<< HEAD\nsay:', 'invalid-file 10:1', 'merge conflict'],
  [DESK, 'format: 1', '```yaml\nformat: 1', 'invalid-file 1:1', 'code fence'],
  [DESK, 'contract: desk', 'contract:\u00a0desk', 'invalid-file 2:10', 'no-break'],
  [DESK, 'contract: desk', 'contract：desk', 'invalid-file 2:9', 'full-width colon'],
  [DESK, 'say:', '---\nsay:', 'invalid-file 10:1', 'more than one'],
  [DESK, '[store/dropOrders]', 'writes', 'invalid-file 9:1', '[writes]'],
  [DESK, 'dropOrders', 'dropOrder', 'unresolved-reference 9:9', 'Did you mean "dropOrders"?'],
  [DESK, 'store/dropOrders', 'writes, write', 'unresolved-reference 9:17', 'Did you mean "writes"?'],
  [DESK, 'store/', 'stor/', 'unresolved-reference 9:9', 'Did you mean "store"?'],
  [DESK, 'north', 'north, shopp: a', 'unused-pin 5:21', 'Did you mean "shop"?'],
  [DESK, 'read, version: 1', 'read, version: 1, pin: { item: a }', 'unused-pin 7:51', 'list_orders'],
  [DESK, 'north', 'north, item: 12', 'invalid-value 5:21', 'in quotes'],
  [DESK, 'north', 'north, page: 2', 'invalid-value 5:21', 'paging'],
  [SERVICE, 'type: bearer', 'type: bearer, token: abc', 'invalid-file 6:28', 'no secret'],
  [SERVICE, 'type: bearer', 'type: apiKey, in: header', 'invalid-file 6:3', 'no "name"'],
  [SERVICE, 'type: bearer', 'type: login, path: /in', 'invalid-file 6:3', 'exactly one'],
  [SERVICE, 'https://', 'https://me:pw@', 'invalid-file 4:1', 'credential'],
  [SERVICE, '3s', '3', 'invalid-file 8:11', 'with a unit'],
  [SERVICE, '3s', '0s', 'invalid-file 8:11', 'between'],
  [SERVICE, 'retry: never', 'retry: 3', 'invalid-file 8:24', '"never", or'],
  [SERVICE, 'defaults:', 'security: [[desk_key]]\ndefaults:', 'unresolved-reference 7:13', '"deskKey"'],
  [SERVICE, 'defaults:', 'health: listOrders\ndefaults:', 'unresolved-reference 7:1', 'needs the input "shop"'],
  [SERVICE, 'defaults:', 'serverVariables: { a: b }\ndefaults:', 'unresolved-reference 7:20', 'no variable'],
  [SERVICE, 'openapi.yaml', 'openapi.yml', 'unresolved-reference 3:1', 'Did you mean "openapi.yaml"?'],
  [SERVICE, 'openapi.yaml', '../../openapi.yaml', 'unresolved-reference 3:1', 'outside'],
  [LIST, 'listOrders', 'listOrder', 'unresolved-reference 6:1', 'Did you mean "listOrders"?'],
  [LIST, 'from: state', 'from: stat', 'unresolved-reference 10:13', 'Did you mean "state"?'],
  [LIST, 'default: open', 'default: shut', 'invalid-value 10:26', 'open'],
  [LIST, 'default: open', 'description: One, or two', 'invalid-file 10:44', 'a comma ends a value'],
  [LIST, '  shop: {}', '  shop: {}\n  page: {}', 'invalid-file 10:3', 'paging'],
  [LIST, '  shop: {}', '  shop: {}\n  state: {}', 'invalid-file 11:3', 'both fill'],
  [LIST, '  shop: {}', '  a-b: {}', 'invalid-file 9:3', 'an input name'],
  [LIST, '  shop: {}', '  continue_from: { from: shop }', 'invalid-file 9:3', 'reserved'],
  [LIST, 'page: page', 'page: pag', 'unresolved-reference 13:24', 'Did you mean "page"?'],
  [LIST, 'style: page, page: page', 'style: cursor, cursor: page', 'invalid-file 13:1', 'no "next"'],
  [LIST, 'id: id', 'id: ide', 'warning unresolved-reference 12:13', 'Did you mean "id"?'],
  [LIST, 'output:', 'pin: { stat: open }\noutput:', 'unresolved-reference 11:8', '"state"'],
  [LIST, 'output:', 'fallback: add_order\noutput:', 'unresolved-reference 11:1', 'not another read'],
  [LIST, 'output:', 'deprecated: { sunset: 2031-02-30 }\noutput:', 'invalid-file 11:15', 'no such day'],
  [LIST, 'orders list', 'orders add', 'command-clash 7:1', 'add_order'],
  [LIST, 'orders list', 'orders add more', 'command-clash 7:1', 'add_order'],
  [LIST, 'orders list', 'auth list', 'command-clash 7:1', 'keeps "auth"'],
  [ADD, '{item} at', '{itme} at', 'unresolved-reference 11:1', 'Did you mean "item"?'],
  [ADD, 'example: tea', 'example: a very long name of a tea', 'invalid-value 9:26', '20'],
  [ADD, 'maxLength: 20', 'maxLength: 50', 'warning invalid-value 9:11', 'only tighten'],
  [ADD, 'maxLength: 20', 'pattern: "("', 'invalid-file 9:11', 'regular expression'],
  [ADD, 'maxLength: 20', 'required: false', 'invalid-value 9:11', 'requires "item"'],
  [
    ADD,
    '  item: { maxLength: 20, example: tea }\n  note: {}\npreview: Order {item} at',
    '  note: {}\npreview: At',
    'missing-input 8:1',
    '"item"',
  ],
  [ADD, 'marker: note', 'marker: notes', 'unresolved-reference 13:3', 'Did you mean "note"?'],
  [ADD, 'tool: list_orders', 'tool: list_order', 'unresolved-reference 14:13', 'Did you mean "list_orders"?'],
  [ADD, 'match: note', 'match: notes', 'unresolved-reference 14:55', 'Did you mean "note"?'],
  [ADD, 'status: all', 'status: any', 'invalid-value 14:40', 'open'],
  [ADD, 'status: all', 'state: all', 'unresolved-reference 14:40', 'no input "state"'],
  [ADD, 'input:', 'cache: 1m\ninput:', 'invalid-file 8:1', 'Only a read'],
  [API, '3.0.3', '4.0.0', 'invalid-description 1:1', 'not supported'],
  [API, 'schemas/NewOrder', 'schemas/NewOrdre', 'invalid-description 22:23', 'Did you mean "NewOrder"?'],
  [API, 'schemas/Order', 'schemas/Gone', 'warning invalid-description 15:47', 'points at nothing'],
  [API, '#/components/schemas/NewOrder', 'https://example.com/a.yaml', 'unsupported-feature 22:23', 'never fetches'],
  [API, '#/components/schemas/NewOrder', '../../secret.yaml', 'invalid-description 22:23', 'leads outside'],
  [
    API,
    '    NewOrder:',
    '    NewOrder: { $ref: "#/components/schemas/NewOrder" }\n    Old:',
    'invalid-description 22:23',
    'loop',
  ],
  [API, 'required: true, schema', 'schema', 'warning invalid-description 5:9', 'read as required'],
  [API, 'maxLength: 40', 'pattern: "(?i)tea"', 'warning unsupported-feature 32:31', 'not checked'],
  [API, '    Order:', '    Order: {}\n    Order:', 'warning invalid-description 28:5', 'duplicate'],
];

test('the shop has no findings', () => expect(compileShop().findings).toEqual([]));

describe.each(MISTAKES)('%s: %j as %j', (file, before, after, place, words) => {
  test(`gives ${place}`, () => {
    const compilation = compileShop(file, before, after);
    expect(places(compilation)).toEqual([place.replace(/ (?=\d)/, ` ${file}:`)]);
    const [{ rule, message, fix }] = compilation.findings;
    expect(`${message} ${fix}`).toContain(words);
    expect(COMPILER_RULES.map(({ id }) => id)).toContain(rule);
  });
});

test('mistakes in several files are all reported in one run', () => {
  const compilation = compileShop(LIST, 'effect: read\nhttp', 'efect: read\nhtp', {
    'contracts/desk.contract.yaml': SHOP['contracts/desk.contract.yaml'].replace('dropOrders', 'drop'),
    'contracts/till.yaml': 'format: 1',
  });
  expect(places(compilation)).toEqual([
    'unresolved-reference desk.contract.yaml:9:9',
    'invalid-file list_orders.yaml:5:1',
    'invalid-file list_orders.yaml:6:1',
    'stray-file till.yaml:1:1',
  ]);
  expect(compilation.broken.tools).toEqual(['list_orders']);
});

test.each([
  ['a second file for one tool', 'contracts/store/tools/add_order.yml', 'invalid-file add_order.yml:2:1'],
  ['a Tool Spec with no service', 'contracts/other/tools/add_order.yaml', 'invalid-file add_order.yaml:1:1'],
  ['a Tool Spec in a deeper folder', 'contracts/store/tools/more/add_order.yaml', 'stray-file add_order.yaml:1:1'],
  ['an ending in capitals', 'contracts/store/tools/add_order.YAML', 'stray-file add_order.YAML:1:1'],
])('%s is a finding', (_, path, place) => {
  expect(places(compileShop('', '', '', { [path]: SHOP['contracts/store/tools/add_order.yaml'] }))).toEqual([place]);
});

test('two services cannot share a setting', () => {
  const other = 'format: 1\nservice: store-desk\nauth: { key: { type: bearer } }';
  const { findings } = compileShop('', '', '', { 'contracts/store-desk/service.yaml': other });
  expect(findings).toMatchObject([{ rule: 'invalid-file', message: expect.stringContaining('STORE_DESK_KEY') }]);
});

test('a flaw costs only the operations that it touches', () => {
  const unbound = compileShop(
    API,
    'operationId: dropOrders',
    'operationId: dropOrders\n      parameters: [{ $ref: "#/none" }]',
  );
  expect(unbound.findings).toEqual([]);
  const bound = compileShop(API, 'schemas/NewOrder', 'schemas/None');
  expect(Object.keys(bound.manifest.contracts.desk.tools)).toEqual(['list_orders']);
});

test('a path parameter that is not declared is an error at each operation that is bound', () => {
  const compilation = compileShop(API, '/{shop}/orders', '/{shop}/{aisle}');
  expect(places(compilation)).toEqual([
    'invalid-description openapi.yaml:6:5',
    'invalid-description openapi.yaml:16:5',
  ]);
});

test('a finding in JSON has its exact place, past strings that hold brackets and quotes', () => {
  const description = `{"openapi": "3.1.0", "info": {"title": "}]\\"\\\\", "tags": [[], {}]},
    "paths": {"/a": {"get": {"operationId": "listOrders", "parameters": [1e3,
      {"$ref": "#/none"}]}}}}`.replace('1e3', '{"name": "a", "in": "query", "required": true}');
  const compilation = compileShop(SERVICE, 'openapi.yaml', 'api.json', { 'contracts/store/api.json': description });
  expect(places(compilation)).toContain('invalid-description api.json:3:8');
});
