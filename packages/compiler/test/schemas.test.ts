import { validate } from '@toolcharter/runtime';
import { expect, test } from 'vitest';
import { body, compileOne, ref, reply, text, whole } from './project.ts';

const SCHEMAS = {
  Word: { type: 'string', maxLength: 5 },
  Id: { type: 'integer', readOnly: true },
  Base: {
    type: 'object',
    required: ['id', 'name', 'key'],
    properties: { id: ref('Id'), name: text, key: { ...text, writeOnly: true } },
  },
  Tree: { type: 'object', properties: { base: ref('Base'), twigs: { type: 'array', items: ref('Tree') } } },
  Wants: { required: ['id'] },
  Pet: { properties: { id: ref('Id') }, required: ['id'], oneOf: [ref('Cat')] },
  Cat: { allOf: [ref('Pet'), { required: ['purr'] }] },
  'a/b c': whole,
};
const [named, keyed] = [{ name: 'a' }, { name: 'a', key: 'k' }];

// Version, a field's schema, values that it accepts, values that it refuses.
test.each([
  ['3.0.3', { ...text, nullable: true }, ['a', null], [1]],
  ['3.0.3', { ...text, nullable: true, enum: ['a'] }, ['a', null], ['b']],
  ['3.0.3', { nullable: true, allOf: [ref('Word')] }, ['a', null], ['too long']],
  ['3.0.3', { ...ref('Word'), maxLength: 1 }, ['abc'], ['too long', null]],
  ['3.1.0', { ...ref('Word'), minLength: 2, maxLength: 9 }, ['abc'], ['a', 'too long']],
  ['3.0.3', { type: 'number', minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false }, [1], [0, 2]],
  ['3.1.0', { type: ['number', 'null'], exclusiveMaximum: 1 }, [0, null], [1]],
  ['3.1.0', { type: 'array', prefixItems: [text], items: false }, [['a']], [['a', 1], [1]]],
  ['3.1.0', { dependentSchemas: { a: { required: ['b'] } } }, [{}, { a: 1, b: 1 }], [{ a: 1 }]],
  ['3.0.3', { ...text, enum: [1, true] }, ['1', 'true'], [1]],
  ['3.0.3', { type: 'array', items: text, enum: ['a'] }, [['a']], [['b']]],
  ['3.0.3', { type: 'Int' }, [1], ['1']],
  ['3.0.3', { properties: { a: { ...text, required: true } } }, [{ a: '' }], [{}]],
  ['3.0.3', { ...text, pattern: '^a\\_b$' }, ['a_b'], ['ab']],
  ['3.0.3', { ...text, pattern: '\\A\\p{Alpha}+\\z' }, ['ab'], [1]],
  ['3.0.3', { ...text, pattern: '/^a$/i' }, ['a'], [1]],
  ['3.0.3', { ...text, format: 'binary' }, ['a'], [{ base64: '' }]],
  ['3.0.3', { $ref: '#/components/schemas/a~1b%20c' }, [1], ['a']],
  ['3.0.3', { $ref: '#/components/schemas/Base/properties/name' }, ['a'], [1]],
  ['3.0.3', ref('Tree'), [{ twigs: [{ base: keyed }] }], [{ twigs: [{ base: named }] }]],
  ['3.0.3', { allOf: [ref('Base'), { required: ['id'] }] }, [keyed], [named]],
  ['3.0.3', { allOf: [ref('Base'), ref('Wants')] }, [keyed], [named]],
  ['3.0.3', ref('Wants'), [{ id: 1 }], [{}]],
  ['3.0.3', ref('Pet'), [{ purr: 1 }], [{}]],
])('%s %j', (openapi, schema, accepted, refused) => {
  const { tool, source } = compileOne(
    { requestBody: body({ properties: { x: schema } }) },
    { schemas: SCHEMAS, top: { openapi } },
  );
  const passes = (x) => validate(tool.inputSchema, { x }, source).length === 0;
  expect([accepted.filter(passes), refused.filter(passes)]).toEqual([accepted, []]);
});

test('readOnly is no input and writeOnly no output, and only what tools reach is kept', () => {
  const { tool, manifest } = compileOne(
    { requestBody: body(ref('Base')), responses: reply(ref('Base')) },
    { schemas: SCHEMAS },
  );
  expect(tool.inputSchema.required).toEqual(['name', 'key']);
  expect(tool.inputs.map(({ name }) => name)).toEqual(['name', 'key']);
  expect(Object.keys(manifest.schemas)).toEqual(['api.Base', 'api.Id']);
  expect(manifest.schemas['api.Base']).toMatchObject({ required: ['id', 'name'] });
});

test.each([
  [
    'JSON',
    '{"openapi":"3.1.0","paths":{"/things":{"post":{"parameters":[{"name":"n","in":"query","schema":{"maximum":9223372036854775807,"enum":[1,9007199254740993]}}]}}}}',
  ],
  [
    'YAML',
    'openapi: 3.1.0\npaths: {/things: {post: {parameters: [{name: n, in: query, schema: {maximum: 9223372036854775807, enum: [1, 9007199254740993]}}]}}}',
  ],
])('long integers in %s keep every digit', (_, description) => {
  const { tool } = compileOne({}, { files: { 'contracts/api/openapi.json': description } });
  expect(tool.inputSchema.properties.n).toEqual({ maximum: 9223372036854775807n, enum: [1, 9007199254740993n] });
});

test('references resolve against the file that holds them, by pointer, anchor or id', () => {
  const files = {
    'contracts/api/models/a.yaml':
      'properties: {b: {$ref: "b c.yaml#/B"}, c: {$ref: "#here"}, d: {$ref: "urn:d"}}\n$defs: [{$anchor: here, type: boolean}, {$id: "urn:d", type: string}]',
    'contracts/api/models/b c.yaml': 'B: {$ref: "#/C"}\nC: {type: integer}\nUnused: {$ref: ../unused.yaml}',
    'contracts/api/unused.yaml': 'type: string',
  };
  const { tool, source, findings } = compileOne({ requestBody: body({ $ref: './models/a.yaml' }) }, { files });
  expect(findings).toEqual([]);
  expect(validate(tool.inputSchema, { b: 1, c: true, d: '' }, source)).toEqual([]);
  expect(validate(tool.inputSchema, { b: '', c: 1, d: 1 }, source)).toHaveLength(3);
});

test('a chain of thousands of schemas compiles, and a flaw at its end reaches its start', () => {
  const schemas = Object.fromEntries(
    Array.from({ length: 8000 }, (_, n) => [`S${n}`, { properties: { next: ref(`S${n + 1}`) } }]),
  );
  expect(compileOne({ requestBody: body(ref('S0')) }, { schemas }).said).toEqual(['error invalid-description']);
  expect(
    compileOne({ requestBody: body(ref('S0')) }, { schemas: { ...schemas, S8000: { readOnly: true } } }).said,
  ).toEqual([]);
});

test('names such as __proto__ are ordinary names', () => {
  const schemas = JSON.parse(
    '{"__proto__":{"required":["constructor"],"properties":{"__proto__":{"type":"integer"},"constructor":{}}}}',
  );
  const { tool, findings } = compileOne({ requestBody: body(ref('__proto__')) }, { schemas });
  expect(findings).toEqual([]);
  expect(Object.keys(tool.inputSchema.properties)).toEqual(['__proto__', 'constructor', 'idempotency_key']);
});

// The operation's schema, a Tool Spec's keywords, values accepted, values refused.
test.each([
  [ref('Word'), { maxLength: 9 }, ['abcde'], ['abcdef']],
  [ref('Word'), { maxLength: 2 }, ['ab'], ['abc']],
  [{ ...text, enum: ['a', 'b'] }, { enum: ['b', 'c'] }, ['b'], ['a', 'c']],
  [{ ...text, pattern: '^a' }, { pattern: 'z$' }, ['az'], ['a', 'z']],
  [{ type: 'number' }, { type: 'integer' }, [1], [1.5]],
  [whole, { type: 'string' }, [1], ['a']],
  [{ type: 'array', items: whole }, { items: { maximum: 3 } }, [[3]], [[4], ['a']]],
  [
    { properties: { a: text }, additionalProperties: false },
    { additionalProperties: true, required: ['a'] },
    [{ a: '' }],
    [{}, { a: '', b: 1 }],
  ],
])('tightening %j with %j never loosens', (schema, keywords, accepted, refused) => {
  const { tool, source } = compileOne(
    { requestBody: body({ properties: { x: schema } }) },
    { schemas: SCHEMAS, tool: { input: { x: keywords } } },
  );
  const passes = (x) => validate(tool.inputSchema, { x }, source).length === 0;
  expect([accepted.filter(passes), refused.filter(passes)]).toEqual([accepted, []]);
});

const Order = {
  type: 'object',
  required: ['id', 'lines'],
  properties: {
    id: whole,
    by: { nullable: true, type: 'object', required: ['name'], properties: { name: text } },
    lines: { type: 'array', items: { required: ['sku'], properties: { sku: text } } },
  },
};
const Page = {
  type: 'object',
  required: ['items'],
  properties: { items: { type: 'array', items: ref('Order') }, total: whole },
};
const closed = (properties, required) => ({
  type: 'object',
  properties,
  ...(required && { required }),
  additionalProperties: false,
});
const ids = { type: 'array', items: closed({ n: whole }, ['n']) };

test.each([
  [
    ref('Order'),
    { output: { fields: { n: 'id', who: 'by.name', skus: 'lines.sku' } } },
    closed({ n: whole, who: text, skus: { type: 'array', items: text } }, ['n', 'skus']),
  ],
  [ref('Page'), { output: { from: 'items', fields: { n: 'id' } } }, ids],
  [ref('Page'), { output: { fields: { n: 'id' } }, paging: { style: 'link' } }, ids],
  [ref('Page'), { output: { from: 'total' } }, { anyOf: [whole, { type: 'null' }] }],
  [{ oneOf: [ref('Order'), ref('Page')] }, { output: { fields: { n: 'id' } } }, closed({ n: whole })],
  [text, { output: { text: 'diff' } }, closed({ diff: text }, ['diff'])],
])('the output of %j under %j', (schema, tool, shaped) => {
  const compiled = compileOne({ responses: reply(schema) }, { method: 'get', schemas: { Order, Page }, tool });
  expect([compiled.findings, compiled.tool.output.schema]).toEqual([[], shaped]);
});

test("an output starts inside the service's envelope", () => {
  const service = { envelope: { code: 'code', success: [0], data: 'data' } };
  const { tool } = compileOne({ responses: reply({ properties: { code: whole, data: text } }) }, { service });
  expect(tool.output.schema).toEqual(text);
});
