import { stringifyJson, subschemas } from '@toolcharter/runtime';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { compile, memoryFiles } from '../src/index.ts';
import { body, query, ref, reply, SHOP, text } from './project.ts';

const files = Object.fromEntries(Object.entries(SHOP).map(([path, content]) => [path, load(content)]));
const api = files['contracts/store/openapi.yaml'];
const { get, post } = api.paths['/{shop}/orders'];
api.servers = [{ url: '/{v}', variables: { v: { default: 'a', enum: ['a'] } } }];
api.security = [{ app: ['read'] }];
api.components.securitySchemes = { app: { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/t' } } } };
api.components.schemas.Order = { allOf: [api.components.schemas.Order], oneOf: [ref('Order'), text], nullable: true };
api.components.schemas.NewOrder.properties.id = { ...text, readOnly: true, pattern: 'a', enum: ['a'], default: 'a' };
get.parameters.push(query('tags', { type: 'array', items: text }, { style: 'form', explode: true }));
post.responses = reply(ref('NewOrder'));
post.requestBody = body(ref('NewOrder'), 'multipart/form-data', { encoding: { note: { contentType: 'text/plain' } } });
delete files['contracts/store/service.yaml'].auth;

const pathsIn = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
    : [];
const ODD = [
  undefined,
  null,
  true,
  false,
  0,
  -1.5,
  '',
  'constructor',
  '{x}',
  '#',
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
  { $ref: '#' },
  { $ref: '%' },
  ref('Order'),
  ref('NewOrder'),
];
const damage = fc.array(fc.tuple(fc.constantFrom(...pathsIn(files)), fc.constantFrom(...ODD)), {
  minLength: 1,
  maxLength: 2,
});

const refsIn = (schema) => [schema.$ref ?? [], ...subschemas(schema).map(refsIn)].flat();

test('whatever is put wherever, compiling ends in findings with places and a manifest whose references hold', () => {
  const check = (changes) => {
    const copy = JSON.parse(JSON.stringify(files));
    for (const [path, value] of changes) {
      const holder = path.slice(0, -1).reduce((at, key) => at?.[key], copy);
      if (typeof holder === 'object' && holder !== null) holder[path.at(-1)] = structuredClone(value);
    }
    const texts = Object.entries(copy).map(([path, data]) => [path, JSON.stringify(data, null, 1) ?? '']);
    const { findings, manifest } = compile('contracts', memoryFiles(Object.fromEntries(texts)));
    for (const { line, column, message, fix } of findings) {
      expect(Math.min(line, column)).toBeGreaterThan(0);
      expect(`${message} ${fix}`).not.toMatch(/undefined|\[object/);
    }
    const tools = Object.values(manifest.contracts).flatMap((contract) => Object.values(contract.tools));
    const schemas = [
      ...tools.flatMap((tool) => [tool.inputSchema, tool.output.schema]),
      ...Object.values(manifest.schemas),
    ];
    expect(Object.keys(manifest.schemas).map((key) => `#/$defs/${key}`)).toEqual(
      expect.arrayContaining(schemas.flatMap(refsIn)),
    );
    expect(JSON.parse(stringifyJson(manifest))).toEqual(manifest);
  };
  fc.assert(fc.property(damage, check), { seed: 7, numRuns: 400 });
}, 60_000);
