import { test } from 'vitest';
import { runShortCase } from './wire.ts';

const VALUES = { string: 'a b', array: ['a', 'b'], object: { r: 1, g: 2 } };
const string = { type: 'string' };
const parameter = (place, name, rest = {}) => ({
  in: place,
  name,
  required: place === 'path',
  schema: string,
  ...rest,
});
const one = (place, rest, value, sent, root = {}) => ({
  at: place === 'path' ? 'GET /x/{c}' : 'GET /x',
  operation: { parameters: [parameter(place, 'c', rest)] },
  input: { [place]: { c: value } },
  sent,
  root,
});

// OpenAPI, "Style Examples": what a string, an array and an object become.
test.each(
  [
    ['path', 'simple', false, '/x/a%20b', '/x/a,b', '/x/r,1,g,2'],
    ['path', 'simple', true, '/x/a%20b', '/x/a,b', '/x/r=1,g=2'],
    ['path', 'label', false, '/x/.a%20b', '/x/.a,b', '/x/.r,1,g,2'],
    ['path', 'label', true, '/x/.a%20b', '/x/.a.b', '/x/.r=1.g=2'],
    ['path', 'matrix', false, '/x/;c=a%20b', '/x/;c=a,b', '/x/;c=r,1,g,2'],
    ['path', 'matrix', true, '/x/;c=a%20b', '/x/;c=a;c=b', '/x/;r=1;g=2'],
    ['query', 'form', false, '/x?c=a%20b', '/x?c=a,b', '/x?c=r,1,g,2'],
    ['query', 'form', true, '/x?c=a%20b', '/x?c=a&c=b', '/x?r=1&g=2'],
    ['query', 'spaceDelimited', false, null, '/x?c=a%20b', '/x?c=r%201%20g%202'],
    ['query', 'pipeDelimited', false, null, '/x?c=a%7Cb', '/x?c=r%7C1%7Cg%7C2'],
    ['query', 'pipeDelimited', true, null, '/x?c=a&c=b', null],
    ['query', 'deepObject', true, null, null, '/x?c%5Br%5D=1&c%5Bg%5D=2'],
    ['header', 'simple', false, 'a b', 'a,b', 'r,1,g,2'],
    ['header', 'simple', true, 'a b', 'a,b', 'r=1,g=2'],
    ['cookie', 'form', false, 'c=a%20b', 'c=a,b', 'c=r,1,g,2'],
    ['cookie', 'cookie', true, 'c=a b', 'c=a; c=b', 'r=1; g=2'],
  ].flatMap(([place, style, explode, ...texts]) =>
    Object.keys(VALUES).flatMap((type, index) => (texts[index] ? [[place, style, explode, type, texts[index]]] : [])),
  ),
)('%s, style %s, explode %s, %s', (place, style, explode, type, text) => {
  const sent = { header: { headers: { c: text } }, cookie: { headers: { cookie: text } } }[place] ?? text;
  return runShortCase(one(place, { style, explode, schema: { type } }, VALUES[type], sent, { openapi: '3.2.0' }));
});

const asJson = { schema: undefined, content: { 'application/json': { schema: { type: 'object' } } } };
const integer = (name, rest) => parameter('query', name, { schema: { type: 'integer', ...rest } });
const swagger = (collectionFormat, sent) =>
  one('query', { schema: undefined, type: 'array', items: string, collectionFormat }, ['a', 'b'], sent, {
    swagger: '2.0',
  });
const keys = {
  components: {
    securitySchemes: {
      key: { type: 'apiKey', in: 'header', name: 'X-Key' },
      crumb: { type: 'apiKey', in: 'cookie', name: 'sid' },
      worded: { type: 'apiKey', in: 'header', name: 'Authorization', description: 'Keys are prefixed with "key".' },
      bearer: { type: 'http', scheme: 'Bearer' },
      basic: { type: 'http', scheme: 'basic' },
    },
  },
};
const secured = (security, credentials, headers) => ({
  operation: { security },
  root: keys,
  credentials,
  sent: { headers },
});
const long = 'a_very_long_name_'.repeat(5);
const paged = {
  200: { description: 'A page', content: { 'application/json': { schema: { type: 'array', items: {} } } } },
};

test.each(
  Object.entries({
    'a query parameter typed as JSON': one('query', asJson, { a: [1] }, { query: [['c', '{"a":[1]}']] }),
    'a header typed as JSON': one('header', asJson, { a: 1 }, { headers: { c: '{"a":1}' } }),
    'a path parameter typed as JSON': one('path', asJson, { a: 1 }, '/x/%7B%22a%22%3A1%7D'),
    'allowReserved keeps reserved characters': one('query', { allowReserved: true }, 'a/b:c d', '/x?c=a/b:c%20d'),
    'reserved characters are encoded by default': one('query', {}, 'a/b&c=d+', '/x?c=a%2Fb%26c%3Dd%2B'),
    'an empty string is sent': one('query', {}, '', '/x?c='),
    'a nested deepObject': one(
      'query',
      { style: 'deepObject', schema: { type: 'object' } },
      { a: { b: 1 } },
      { query: [['c[a][b]', '1']] },
    ),
    'an int64 keeps its digits': one(
      'path',
      { schema: { type: 'integer', format: 'int64' } },
      2n ** 62n + 1n,
      '/x/4611686018427387905',
    ),
    'a path value of two dots is refused': one('path', {}, '..'),
    'a line break in a header is refused': one('header', {}, 'a\r\nb: c'),
    'a value on an exclusive bound is refused': one('query', { schema: { type: 'number', exclusiveMinimum: 0 } }, 0),
    'a value on a 3.0 exclusive bound is refused': one(
      'query',
      { schema: { type: 'number', maximum: 5, exclusiveMaximum: true } },
      5,
      undefined,
      { openapi: '3.0.3' },
    ),
    'a value against its pattern is refused': one('query', { schema: { type: 'string', pattern: '^\\p{L}+$' } }, '12'),
    'Swagger 2.0 ssv': swagger('ssv', '/x?c=a%20b'),
    'Swagger 2.0 tsv': swagger('tsv', '/x?c=a%09b'),
    'Swagger 2.0 pipes': swagger('pipes', '/x?c=a%7Cb'),
    'two cookies share one header': {
      operation: { parameters: [parameter('cookie', 'a'), parameter('cookie', 'b')] },
      input: { cookie: { a: '1', b: '2' } },
      sent: { headers: { cookie: 'a=1; b=2' } },
    },
    'the whole query as one parameter': {
      root: { openapi: '3.2.0' },
      operation: {
        parameters: [
          {
            in: 'querystring',
            name: 'q',
            content: { 'application/x-www-form-urlencoded': { schema: { type: 'object' } } },
          },
        ],
      },
      input: { query: { q: { a: 'b c', d: 1 } } },
      sent: {
        query: [
          ['a', 'b c'],
          ['d', '1'],
        ],
      },
    },
    'a method under additionalOperations': { at: 'COPY /x', root: { openapi: '3.2.0' }, sent: '/x' },
    'two parameters in one segment': {
      at: 'GET /x/{a}.{b}',
      operation: { parameters: [parameter('path', 'a'), parameter('path', 'b')] },
      input: { path: { a: '1', b: 'diff' } },
      sent: '/x/1.diff',
    },
    'a fragment in a path key is not sent': { at: 'POST /#X-Target=Thing.List', sent: '/' },
    'a query in a path key joins the others': {
      at: 'GET /x?kind=a',
      operation: { parameters: [parameter('query', 'c')] },
      input: { query: { c: '1' } },
      sent: '/x?kind=a&c=1',
    },
    'names that are overlong, inherited by every object, or reserved by us': {
      operation: {
        operationId: long,
        parameters: [`${long}1`, `${long}2`, '__proto__', 'constructor', 'continue_from'].map((name) =>
          parameter('query', name),
        ),
      },
      input: {
        query: { [`${long}1`]: 'a', [`${long}2`]: 'b', ['__proto__']: 'c', constructor: 'd', continue_from: 'e' },
      },
      sent: {
        query: [
          [`${long}1`, 'a'],
          [`${long}2`, 'b'],
          ['__proto__', 'c'],
          ['constructor', 'd'],
          ['continue_from', 'e'],
        ],
      },
    },
    'an optional parameter with an empty name costs nothing': { operation: { parameters: [integer('')] }, sent: '/x' },
    'a default is not sent': { operation: { parameters: [integer('n', { default: 3 })] }, sent: '/x' },
    'recognised paging adds nothing to a first page': {
      operation: { parameters: [integer('page'), integer('per_page')], responses: paged },
      // Without a total, the runtime would read a second page to learn whether there is more.
      reply: { headers: { 'content-type': 'application/json', 'x-total-count': '2' }, body: '[1,2]' },
      sent: '/x',
      result: [1, 2],
    },
    'a page number of an operation that returns no list stays an input': {
      operation: { parameters: [integer('page'), integer('limit')] },
      input: { query: { page: 2, limit: 5 } },
      sent: '/x?page=2&limit=5',
    },
    'a declared idempotency header carries the key': {
      at: 'POST /x',
      operation: { parameters: [parameter('header', 'Idempotency-Key')] },
      input: { named: { idempotency_key: 'k-1' } },
      sent: { headers: { 'idempotency-key': 'k-1' } },
    },
    "an operation's own server": {
      baseUrl: 'from-document',
      root: { servers: [{ url: '/v1' }] },
      operation: { servers: [{ url: '/uploads/{v}', variables: { v: { default: 'v2' } } }] },
      sent: '/uploads/v2/x',
    },
    'no server means the root of the origin': { baseUrl: 'from-document', sent: '/x' },
    'a Swagger 2.0 base path with no host': {
      baseUrl: 'from-document',
      root: { swagger: '2.0', basePath: '/api/v1' },
      sent: '/api/v1/x',
    },
    'the alternative whose credential is set': secured(
      [{ key: [] }, { bearer: [] }],
      { bearer: 's-1' },
      { authorization: 'Bearer s-1' },
    ),
    'one alternative alone when both are set': secured(
      [{ key: [] }, { bearer: [] }],
      { key: 's-1', bearer: 's-2' },
      { 'x-key': 's-1' },
    ),
    'optional security with no credential': secured([{}, { key: [] }], {}, { 'x-key': undefined }),
    'optional security with a credential': secured([{}, { key: [] }], { key: 's-1' }, { 'x-key': 's-1' }),
    'a prefix that is stated in prose': secured([{ worded: [] }], { worded: 's-1' }, { authorization: 'key s-1' }),
    'a prefix that the credential has already': secured(
      [{ worded: [] }],
      { worded: 'key s-1' },
      { authorization: 'key s-1' },
    ),
    'a key in a cookie': secured([{ crumb: [] }], { crumb: 's-1' }, { cookie: 'sid=s-1' }),
    'basic authentication': secured([{ basic: [] }], { basic: 'me:pw' }, { authorization: `Basic ${btoa('me:pw')}` }),
  }),
)('%s', (_, shortCase) => runShortCase(shortCase));
