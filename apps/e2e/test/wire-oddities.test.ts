// What real descriptions and servers do where the specification is silent, or where they stray from it.
import zlib from 'node:zlib';
import { test } from 'vitest';
import { runShortCase } from './wire.ts';

const string = { type: 'string' };
const integer = { type: 'integer' };
const list = (items) => ({ type: 'array', items });
const object = (properties) => ({ type: 'object', properties });
const query = (name, schema = string) => ({ name, in: 'query', schema });
const post = (mediaType, media, body, sent, root = {}) => ({
  at: 'POST /x',
  operation: { requestBody: { content: { [mediaType]: media } } },
  input: { body },
  sent,
  root,
});
const styledPart = (encoding, value, form, openapi) =>
  post(
    'multipart/form-data',
    { schema: object({ m: {} }), encoding: { m: encoding } },
    { m: value },
    { form },
    { openapi },
  );
const keys = (security, credentials, sent) => ({
  operation: { security },
  root: {
    components: {
      securitySchemes: {
        inQuery: { type: 'apiKey', in: 'query', name: 'key' },
        OAuth2: { type: 'http', scheme: 'bearer' },
      },
    },
  },
  credentials,
  sent,
});
const EITHER = [{ inQuery: [] }, { OAuth2: [] }];
const LONG = '9007199254740993';

test.each(
  Object.entries({
    'a list inside an exploded object is repeated': {
      operation: { parameters: [query('pageable', object({ size: integer, sort: list(string) }))] },
      input: { query: { pageable: { size: 3, sort: ['a', 'b'] } } },
      sent: '/x?size=3&sort=a&sort=b',
    },
    "Swagger's lists inside a list have their own format": {
      root: { swagger: '2.0' },
      operation: { parameters: [{ name: 'm', in: 'query', collectionFormat: 'pipes', ...list(list(integer)) }] },
      input: { query: { m: [[1, 2], [3]] } },
      sent: { query: [['m', '1,2|3']] },
    },
    'a path key that lists its query parameters': {
      at: 'GET /x{?a,b}',
      operation: { parameters: [query('a'), query('b')] },
      input: { query: { a: '1' } },
      sent: '/x?a=1',
    },
    'a path key that renames a query parameter': {
      at: 'GET /x?search={term}',
      operation: { parameters: [query('term')] },
      input: { query: { term: 'a&b' } },
      sent: '/x?search=a%26b',
    },
    'a styled part in 3.1': styledPart({ style: 'deepObject' }, { a: '1 + 1' }, [['m[a]', '1 + 1']], '3.1.0'),
    'a styled part in 3.0': styledPart({ style: 'deepObject' }, { a: 1 }, [['m', '{"a":1}']], '3.0.3'),
    'a part that is not exploded': styledPart({ explode: false }, ['a', 'b'], [['m', 'a,b']], '3.0.3'),
    'long integers as text, behind allOf, anyOf and a map': post(
      'application/json',
      {
        schema: object({
          a: { allOf: [integer] },
          b: { anyOf: [{ additionalProperties: integer }, { type: 'null' }] },
        }),
      },
      { a: LONG, b: { c: LONG } },
      { text: `{"a":${LONG},"b":{"c":${LONG}}}` },
    ),
    'an idempotency key, found by its header': {
      at: 'POST /x',
      operation: { parameters: [{ name: 'Idempotency-Key', in: 'header', required: true, schema: string }] },
      input: { header: { 'Idempotency-Key': 'k-1' } },
      sent: { headers: { 'idempotency-key': 'k-1' } },
    },
    'a credential in a header wins over one in the query': keys(
      EITHER,
      { inQuery: 'secret-1', OAuth2: 'secret-2' },
      { headers: { authorization: 'Bearer secret-2' } },
    ),
    'a credential in the query is used when it is the only one': keys(
      EITHER,
      { inQuery: 'secret-1' },
      '/x?key=secret-1',
    ),
  }),
)('request: %s', (_, shortCase) => runShortCase(shortCase));

const reply = (promised, headers, body, result) => ({
  operation: { responses: { 200: { description: 'Done', content: { [promised]: {} } } } },
  reply: { headers, body: Buffer.from(body) },
  result,
});
const labelled = (type, body, result) => reply(type.split(';')[0], { 'content-type': type }, body, result);

test.each(
  Object.entries({
    'windows-1252': labelled('text/plain; charset=windows-1252', [0x80, 0x93, 0xe9], '€“é'),
    'UTF-16 with the high byte first': labelled('text/plain; charset=UTF-16', [0xfe, 0xff, 0, 0x41], 'A'),
    'an image with a charset': labelled('image/png;charset=UTF-8', [0x89, 0x50, 0xff], 'iVD/'),
    "a vendor's text with a charset": labelled('application/vnd.forge.raw; charset=utf-8', '茶', '茶'),
    'text with no label': reply('text/plain', {}, 'hello', 'hello'),
    'JSON with no label, where anything is promised': reply('*/*', {}, '[1]', [1]),
    'text with no label, where anything is promised': reply('*/*', {}, '茶', '茶'),
    'an image with no label that happens to be UTF-8': reply('image/svg', {}, 'abc', 'YWJj'),
    "MySQL's name for UTF-8": labelled("text/plain; charset='utf8mb4'", '茶', '茶'),
    'a charset that only the description states': reply(
      'text/plain; charset=gbk',
      { 'content-type': 'text/plain' },
      [0xb2, 0xe8],
      '茶',
    ),
    'a token': labelled('application/jwt', 'a.b.c', 'a.b.c'),
    "AWS's JSON": labelled('application/x-amz-json-1.1', '{"a":1}', { a: 1 }),
    'a blank line in place of JSON': labelled('application/json', '\n', null),
    'deflate without its header': reply(
      'application/json',
      { 'content-encoding': 'deflate' },
      zlib.deflateRawSync('[1]'),
      [1],
    ),
  }),
)('reply: %s', (_, shortCase) => runShortCase(shortCase));
