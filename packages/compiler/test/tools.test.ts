import { validate } from '@toolcharter/runtime';
import { expect, test } from 'vitest';
import { body, compileOne, compileShop, inPath, query, ref, text, whole } from './project.ts';

const pinned = ({ tool }) => tool.pins.map((pin) => `${pin.in}.${pin.wireName}=${pin.value}`).sort();
const owned = {
  parameters: [inPath('owner'), query('owner'), query('q')],
  requestBody: body({ properties: { owner: text } }),
};
const path = '/{owner}';

test('a whole tool has every default filled in', () => {
  expect(compileShop().manifest.contracts.desk).toMatchObject({
    never: { writes: false, operations: [{ service: 'store', method: 'DELETE', path: '/{shop}/orders' }] },
    tools: {
      list_orders: {
        method: 'listOrders',
        command: ['orders', 'list'],
        inputs: [{ name: 'status', in: 'query', wireName: 'state', flag: 'status', default: 'open' }],
        pins: [{ name: 'shop', in: 'path', wireName: 'shop', value: 'north' }],
        inputSchema: { properties: { status: {}, continue_from: {} }, required: [], additionalProperties: false },
        paging: { style: 'page', page: 'page', first: 1, in: 'query' },
        binding: { security: [['deskKey']], parameters: [{ name: 'shop' }, { name: 'state' }, { name: 'page' }] },
        timeoutMs: 3000,
        retry: { times: 0, on: [] },
        confirm: false,
      },
      add_order: { confirm: true, destructive: false, idempotency: { kind: 'marker', input: 'note' } },
    },
  });
});

test.each([
  ['all inputs', undefined],
  ['a renamed input', { who: { from: 'path.owner' } }],
  ['inputs that leave it out', { q: {} }],
])("a contract's pin holds in every place, with %s", (_, input) => {
  const compiled = compileOne(owned, {
    path,
    tool: { input, pin: { owner: 'spec' } },
    contract: { pin: { owner: 'me' } },
  });
  expect(pinned(compiled)).toEqual(['body.owner=me', 'path.owner=me', 'query.owner=me']);
  expect(compiled.tool.inputs.filter(({ name }) => name !== 'q')).toEqual([]);
});

test("a pin matches an input's own name, and an entry's wins", () => {
  const tool = { input: { who: { from: 'path.owner' } } };
  expect(
    pinned(compileOne(owned, { path, tool, contract: { pin: { who: 'a' } }, entry: { pin: { who: 'b' } } })),
  ).toEqual(['path.owner=b']);
});

test('a wire name in two places must be told apart', () => {
  expect(compileOne(owned, { path, tool: { input: { who: { from: 'owner' } } } }).findings).toMatchObject([
    { fix: expect.stringContaining('path.owner, query.owner') },
  ]);
});

test('a pin reaches inside a body that is one input, and callers cannot send it there', () => {
  const schemas = { A: { required: ['owner', 'a'], properties: { owner: text, a: whole } } };
  const compiled = compileOne(
    { requestBody: body({ oneOf: [ref('A')] }) },
    { schemas, contract: { pin: { owner: 'me' } } },
  );
  const problems = (value) => validate(compiled.tool.inputSchema, { body: value }, compiled.source).length;
  expect(pinned(compiled)).toEqual(['body.owner=me']);
  expect([problems({ a: 1 }), problems({ a: 1, owner: 'you' }), problems({})]).toEqual([0, 1, 1]);
});

test.each([
  [{ header: 'idempotency-key' }, { kind: 'header', name: 'Idempotency-Key' }, ['token']],
  [{ field: 'token' }, { kind: 'field', name: 'token', in: 'body' }, ['header_idempotency_key']],
])('the carrier of a key is no input: %j', (idempotency, compiled, inputs) => {
  const operation = {
    parameters: [{ name: 'Idempotency-Key', in: 'header' }],
    requestBody: body({ properties: { token: text } }),
  };
  const { tool } = compileOne(operation, { tool: { idempotency } });
  expect([tool.idempotency, tool.inputs.map(({ name }) => name)]).toEqual([compiled, inputs]);
});

test.each([
  [{ confirm: 'none', because: 'Harmless.' }, false],
  [{ confirm: 'none', because: ' ' }, true],
  [{ because: 'Harmless.' }, true],
])('only a waiver with a reason turns confirmation off: %j', (entry, confirm) =>
  expect(compileOne({}, { entry }).tool.confirm).toBe(confirm),
);

test('a tool exists only where both sides agree', () => {
  expect(compileOne({}, { tool: { allowedBy: [] } }).tool).toBeUndefined();
  expect(compileOne({}, { contract: { allow: {} } }).tool).toBeUndefined();
});

test('outside HTTP the Tool Spec defines the inputs', () => {
  const input = { a: text, b: { ...whole, default: 1 }, c: { ...text, required: false }, d: text };
  const process = { program: 'wc', args: ['{a}', '{d}'] };
  const { tool, findings } = compileOne(
    {},
    { tool: { http: undefined, process, input }, contract: { pin: { d: 'x' } } },
  );
  expect(findings).toEqual([]);
  expect(tool).toMatchObject({
    inputSchema: { required: ['a'] },
    pins: [{ name: 'd', value: 'x' }],
    output: { schema: text },
    binding: { stdout: 'text', env: [] },
  });
});

test("an adapter's digest follows its code and its relative imports, and not line endings", () => {
  const code = {
    'src/a.ts': "import { b } from './b.js';\n",
    'src/b.ts': "export * from '../lib';\n",
    'lib/index.ts': 'one\n',
    'lib/other.ts': '',
  };
  const digest = (change) =>
    compileOne({}, { tool: { http: undefined, adapter: 'src/a.ts' }, files: { ...code, ...change } }).tool.binding
      .digest;
  expect(digest({ 'lib/index.ts': 'two\n' })).not.toBe(digest({}));
  expect(digest({ 'lib/index.ts': 'one\r\n', 'lib/other.ts': 'two' })).toBe(digest({}));
});

test("an adapter's digest follows the packages that it imports, and not what a build or an install leaves", () => {
  const adapter = 'packages/sdk/adapters/a.ts';
  const code = "import type { A } from '../generated/a.js';\nimport 'p/q';\nimport(/* lazy */ './b.js');";
  const digest = (more) =>
    compileOne({}, { tool: { http: undefined, adapter }, files: { [adapter]: code, ...more } }).tool.binding.digest;
  const declaring = (name) => ({ 'package.json': `{"dependencies":{"${name}":"2.0.0"}}` });
  const built = { 'packages/sdk/generated/a.js': '1', 'node_modules/p/package.json': '{"version":"1.0.0"}' };
  expect(digest({ ...built, ...declaring('other') })).toBe(digest({}));
  expect(digest(declaring('p'))).not.toBe(digest({}));
  expect(digest({ 'packages/sdk/adapters/b.tsx': '1' })).not.toBe(digest({}));
});

test("a packaged adapter's digest is its declared version", () => {
  const files = { 'packages/sdk/package.json': '{"dependencies":{"@a/b":"1.2.3"}}' };
  const { tool } = compileOne({}, { tool: { http: undefined, adapter: { package: '@a/b/search' } }, files });
  expect(tool.binding).toEqual({
    kind: 'adapter',
    package: '@a/b/search',
    export: 'default',
    digest: '@a/b@1.2.3',
    uses: [],
  });
});

test('a health operation is bound with no inputs', () => {
  const { service } = compileOne(
    { parameters: [query('verbose')] },
    { method: 'get', service: { health: 'GET /things' } },
  );
  expect(service.health).toMatchObject({ method: 'GET', path: '/things', parameters: [] });
});

test("a Tool Spec's pin that never reaches its program is an error", () => {
  const said = (process) => compileOne({}, { tool: { http: undefined, process, pin: { depth: 1 } } }).said;
  expect(said({ program: 'du', args: ['-s'] })).toEqual(['error unused-pin']);
  expect(said({ program: 'du', args: ['--max-depth={depth}'] })).toEqual([]);
  expect(said({ program: 'du', stdin: 'depth' })).toEqual([]);
});
