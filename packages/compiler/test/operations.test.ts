import { FILE_SCHEMA, validate } from '@toolcharter/runtime';
import { expect, test } from 'vitest';
import { body, compileOne, inPath, query, reply, text, whole } from './project.ts';

const slots = (some) => some.map((each) => `${each.name}=${each.in}.${each.wireName ?? '*'}`);
const fields = { type: 'object', required: ['a'], properties: { a: text, b: text } };
const bytes = { type: 'string', format: 'binary' };
const swagger = { swagger: '2.0' };

test.each([
  [query('a'), { style: 'form', explode: true }],
  [query('a', text, { style: 'pipeDelimited' }), { style: 'pipeDelimited', explode: false }],
  [query('a', text, { allowReserved: true }), { style: 'form', explode: true, allowReserved: true }],
  [
    { name: 'a', in: 'query', content: { 'application/json': { schema: fields } } },
    { contentType: 'application/json' },
  ],
  [
    { name: 'a', in: 'querystring', content: { 'text/plain': {} } },
    { in: 'query', wholeQuery: true },
  ],
  [
    { name: 'a', in: 'header' },
    { style: 'simple', explode: false },
  ],
  [
    { name: 'a', in: 'cookie', style: 'cookie' },
    { style: 'cookie', explode: true },
  ],
])('the parameter %j', (parameter, written) =>
  expect(compileOne({ parameters: [parameter] }).tool.binding.parameters).toMatchObject([written]),
);

test.each([
  [undefined, 'form', false],
  ['multi', 'form', true],
  ['tsv', 'tabDelimited', false],
])("Swagger's collectionFormat %s", (collectionFormat, style, explode) => {
  const { tool } = compileOne(
    { parameters: [{ name: 'a', in: 'query', required: true, type: 'array', items: whole, collectionFormat }] },
    { top: swagger },
  );
  expect(tool.binding.parameters).toEqual([{ in: 'query', name: 'a', style, explode }]);
  expect(tool.inputSchema.properties.a).toEqual({ type: 'array', items: whole });
});

test('a path key may hold a query, a fragment and a greedy name', () => {
  const { tool, findings } = compileOne(
    { parameters: [inPath('Key'), query('q')] },
    { path: '/b/{Key+}?q={q}#{note}' },
  );
  expect(findings).toEqual([]);
  expect(tool.binding.parameters[0]).toMatchObject({ name: 'Key', allowReserved: true });
});

test.each([':id', '<id>'])(
  'a path parameter written as %s is an error, since its value could not be sent',
  (written) => {
    const { findings } = compileOne({ parameters: [inPath('id')] }, { path: `/things/${written}` });
    expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining('must be {id}') }]);
  },
);

test.each([
  [body({ allOf: [fields, { properties: { c: text } }] }), 'json', ['a=body.a', 'b=body.b', 'c=body.c']],
  [body({ nullable: true, allOf: [fields] }), 'json', ['a=body.a', 'b=body.b']],
  [body({ ...fields, additionalProperties: text }), 'json', ['body=body.*']],
  [body({ ...fields, discriminator: { propertyName: 'a' } }), 'json', ['body=body.*']],
  [body({ type: 'object' }), 'json', ['body=body.*']],
  [body({ oneOf: [fields, text] }), 'json', ['body=body.*']],
  [body(fields, '*/*'), 'json', ['a=body.a', 'b=body.b']],
  [body(fields, 'application/xml'), 'text', ['body=body.*']],
  [body(bytes, 'image/*'), 'binary', ['body=body.*']],
  [
    { content: { 'application/xml': { schema: fields }, 'application/vnd.a+json': { schema: fields } } },
    'json',
    ['a=body.a', 'b=body.b'],
  ],
])('the body %j', (requestBody, kind, inputs) => {
  const { tool } = compileOne({ requestBody });
  expect([tool.binding.body.kind, slots(tool.inputs)]).toEqual([kind, inputs]);
  expect(tool.binding.body.mediaType).not.toContain('*');
});

test('the required fields of an optional body are required once it has any', () => {
  const requestBody = { ...body(fields), required: false };
  const { tool, source } = compileOne({ requestBody });
  expect([{}, { a: '' }, { b: '' }].map((input) => validate(tool.inputSchema, input, source).length)).toEqual([
    0, 0, 1,
  ]);
  expect(compileOne({ requestBody }, { tool: { pin: { b: '' } } }).tool.inputSchema.required).toEqual(['a']);
});

test('uploads become files in every version', () => {
  const properties = {
    one: bytes,
    many: { type: 'array', items: bytes },
    png: { contentMediaType: 'image/png' },
    note: text,
  };
  const { tool } = compileOne({ requestBody: body({ properties }, 'multipart/form-data') });
  expect(tool.inputSchema.properties).toMatchObject({
    one: FILE_SCHEMA,
    many: { items: FILE_SCHEMA },
    png: FILE_SCHEMA,
    note: text,
  });
  const old = compileOne(
    { parameters: [{ name: 'one', in: 'formData', type: 'file', required: true }] },
    { top: swagger },
  ).tool;
  expect([old.binding.body.kind, old.inputSchema.properties.one, old.inputSchema.required]).toEqual([
    'multipart',
    FILE_SCHEMA,
    ['one'],
  ]);
});

test.each([
  [
    { responses: { ...reply(whole), 204: {}, 404: reply(text)[200] } },
    {},
    'application/json',
    { anyOf: [whole, { type: 'null' }] },
  ],
  [{ responses: reply(fields, 'application/xml') }, {}, 'application/xml', text],
  [{ responses: reply(bytes, 'image/png') }, {}, 'image/png', { ...text, contentEncoding: 'base64' }],
  [{ responses: { default: reply(whole)[200] } }, {}, 'application/json', whole],
  [
    { produces: ['text/plain'], responses: { 200: { schema: text } } },
    { ...swagger, produces: ['application/json'] },
    'text/plain',
    text,
  ],
  [
    { responses: { 200: { schema: whole } } },
    { ...swagger, produces: ['text/html', 'application/json'] },
    'application/json',
    whole,
  ],
])('the reply of %j', (operation, top, accept, schema) => {
  const { tool } = compileOne(operation, { top });
  expect([tool.binding.accept, tool.output.schema]).toEqual([accept, schema]);
});

const regional = {
  servers: [{ url: 'https://{region}.example/{v}', variables: { region: { default: 'eu' }, v: { enum: ['v2'] } } }],
};

test.each([
  [regional, {}, 'https://eu.example/v2'],
  [regional, { serverVariables: { region: 'us' } }, 'https://us.example/v2'],
  [regional, { baseUrl: 'http://127.0.0.1:1' }, 'http://127.0.0.1:1'],
  [{ servers: [{ url: 'https://{tenant}.example' }] }, {}, undefined],
  [{ ...swagger, host: 'a.example', basePath: '/v1', schemes: ['http', 'https'] }, {}, 'https://a.example/v1'],
  [{ ...swagger, basePath: '/v1' }, {}, '/v1'],
])('the address from %j and %j', (top, service, baseUrl) =>
  expect(compileOne({}, { top, service }).service.baseUrl).toBe(baseUrl),
);

test("an operation's own server is kept", () => {
  expect(compileOne({ servers: [{ url: 'https://up.example' }] }, { top: regional }).tool.binding.server).toBe(
    'https://up.example',
  );
});

const securitySchemes = {
  deskKey: { type: 'apiKey', in: 'query', name: 'key' },
  app: { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/token' } } },
  person: { type: 'oauth2', flows: { authorizationCode: {} } },
  cert: { type: 'mutualTLS' },
};
const secured = { security: [{ deskKey: [] }], components: { securitySchemes } };
const ownAuth = { auth: { a: { type: 'bearer' }, b: { type: 'basic' } } };

test.each([
  [undefined, {}, [['deskKey']], []],
  [[], {}, [[]], []],
  [[{}, { deskKey: [], person: [] }], {}, [['deskKey', 'person'], []], []],
  [[{ cert: [] }, { person: [] }], {}, [['person'], []], ['warning unsupported-feature']],
  [[{ cert: [] }], ownAuth, [['a', 'b'], ['a'], ['b']], []],
  [[], ownAuth, [[]], []],
])('the security of %j with %j', (security, service, alternatives, said) => {
  const compiled = compileOne({ security }, { top: secured, service });
  expect([compiled.tool.binding.security, compiled.said]).toEqual([alternatives, said]);
});

test("a description's schemes become the service's, and a credential's parameter is no input", () => {
  const { service, tool } = compileOne(
    { parameters: [query('key', text, { required: true })], security: [{ deskKey: [], app: ['read'] }] },
    { top: secured },
  );
  expect(service.auth).toEqual({
    deskKey: { type: 'apiKey', in: 'query', name: 'key', env: 'API_DESK_KEY' },
    app: {
      type: 'oauth2',
      flow: 'client_credentials',
      tokenUrl: '/token',
      clientAuth: 'basic',
      scopes: ['read'],
      env: 'API_APP',
    },
    person: { type: 'bearer', env: 'API_PERSON' },
  });
  expect(tool.inputs).toEqual([]);
});

test('text is labelled as the UTF-8 that it is sent in', () => {
  const { tool } = compileOne({ requestBody: body(text, 'text/plain; charset=GBK') });
  expect(tool.binding.body.mediaType).toBe('text/plain; charset=utf-8');
});

test("a placeholder in a path key's query that nothing fills is named", () => {
  const { findings } = compileOne({}, { path: '/things?kind={sort}' });
  expect(findings).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('"kind={sort}" is not sent') },
  ]);
});

test.each(['100%名字.json', '100%25名字.json', '100%%E5%90%8D字.json'])(
  'the reference %s finds its file',
  (written) => {
    const files = { 'contracts/api/100%名字.json': JSON.stringify(fields) };
    const { tool, findings } = compileOne({ requestBody: body({ $ref: written }) }, { files });
    expect(findings).toEqual([]);
    expect(slots(tool.inputs)).toEqual(['a=body.a', 'b=body.b']);
  },
);
