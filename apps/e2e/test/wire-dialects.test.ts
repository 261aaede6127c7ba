// What the frameworks that write descriptions make of the specification, and its rarer corners.
import { test } from 'vitest';
import { runShortCase } from './wire.ts';

const string = { type: 'string' };
const integer = { type: 'integer' };
const file = { type: 'string', format: 'binary' };
const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const schemas = (each) => ({ components: { schemas: each } });
const FORM = 'application/x-www-form-urlencoded';
const UPLOAD = { base64: btoa('hi'), filename: 'a.txt' };

const segment = (placeholder, sent) => ({
  at: `GET /x/${placeholder}`,
  operation: { parameters: [{ name: 'p', in: 'path', required: true, schema: string }] },
  input: { path: { p: 'a/b c' } },
  sent,
});
const post = (mediaType, media, body, sent, root) => ({
  at: 'POST /x',
  operation: { requestBody: { required: true, content: { [mediaType]: media } } },
  input: { body },
  sent,
  root,
});
const json = (schema, body, root) => post('application/json', { schema }, body, { json: body }, root);
const refused = (schema, body, root) => post('application/json', { schema }, body, undefined, root);
const multipart = (schema, body, sent) => post('multipart/form-data', { schema }, body, sent);
const asFile = { holds: ['name="f"; filename="a.txt"', '\r\n\r\nhi\r\n'] };

test.each(
  Object.entries({
    ...Object.fromEntries(
      ['{+p}', '{p+}', '{*p}', '{**p}', '{p*}', '{p:.*}'].map((each) => [each, segment(each, '/x/a/b%20c')]),
    ),
    ...Object.fromEntries(['{p?}', '{p:[a-z]+}'].map((each) => [each, segment(each, '/x/a%2Fb%20c')])),
    'a parameter that is a form': {
      operation: { parameters: [{ name: 'q', in: 'query', content: { [FORM]: { schema: object({ a: string }) } } }] },
      input: { query: { q: { a: '1' } } },
      sent: '/x?q=a%3D1',
    },
    'a whole query with an encoding': {
      root: { openapi: '3.2.0' },
      operation: {
        parameters: [
          {
            name: 'q',
            in: 'querystring',
            content: { [FORM]: { schema: object({ a: {} }), encoding: { a: { explode: false } } } },
          },
        ],
      },
      input: { query: { q: { a: ['1', '2'] } } },
      sent: '/x?a=1,2',
    },
    'a list of plain text in a form': post(
      FORM,
      { schema: object({ a: {} }), encoding: { a: { contentType: 'text/plain' } } },
      { a: ['1', '2'] },
      { text: 'a=1&a=2' },
    ),
    'a file or an address, given a file': multipart(
      object({ f: { anyOf: [file, object({})] } }),
      { f: UPLOAD },
      asFile,
    ),
    'a file or an object, given an object': multipart(
      object({ f: { anyOf: [file, object({ url: string })] } }),
      { f: { url: 'u' } },
      { form: [['f', '{"url":"u"}']] },
    ),
    'a map of files': multipart({ type: 'object', additionalProperties: file }, { f: UPLOAD }, asFile),
    'XML whose schema is a choice': post('application/xml', { schema: { oneOf: [object({}), {}] } }, '<a/>', {
      text: '<a/>',
    }),
    'a star in a parameter of the media type': post(
      'application/vnd.a+json;v=*',
      { schema: object({ a: string }) },
      { a: '1' },
      { headers: { 'content-type': 'application/vnd.a+json' } },
    ),
    'a body that needs some property': refused(object({ a: string }, { minProperties: 1 }), {}),
    'a body that takes one property at most': refused(object({ a: string, b: string }, { maxProperties: 1 }), {
      a: '1',
      b: '2',
    }),
    'a described reference to a base type': json(
      { allOf: [ref('Pet')], description: 'A pet.' },
      { kind: 'cat', lives: 9 },
      schemas({ Pet: object({ kind: string }, { discriminator: { propertyName: 'kind' } }) }),
    ),
    unevaluatedProperties: json(object({ a: string }, { unevaluatedProperties: string }), { a: '1', b: '2' }),
    'minContains of 0': json({ type: 'array', contains: integer, minContains: 0 }, ['a']),
    'a read-only field that may be null': json(
      object({ id: { anyOf: [{ ...string, readOnly: true }, { type: 'null' }] }, a: string }, { required: ['id'] }),
      { a: '1' },
    ),
    'a required field that every branch marks read-only': json(
      { required: ['id'], oneOf: [object({ id: { readOnly: true }, a: string })] },
      { a: '1' },
    ),
    'a long integer in a tuple': post(
      'application/json',
      { schema: { type: 'array', prefixItems: [integer, string] } },
      ['9007199254740993', '9007199254740993'],
      { text: '[9007199254740993,"9007199254740993"]' },
    ),
    'a pattern written for halves of characters': json(object({ a: { ...string, pattern: '^[\\u0020-\\uffff]+$' } }), {
      a: '茶🍵',
    }),
    "Java's intersection of classes": json(object({ a: { ...string, pattern: '^[a-z&&[^q]]+$' } }), { a: 'tea' }),
    'a reference inside a schema with an $id': refused(
      ref('A'),
      { n: 'text' },
      schemas({ A: object({ n: { $ref: '#/$defs/n' } }, { $id: 'urn:a', $defs: { n: integer } }) }),
    ),
    'a body with a schema and no content': {
      at: 'POST /x',
      operation: { requestBody: { schema: object({ a: string }) } },
      input: { body: { a: '1' } },
      sent: { json: { a: '1' } },
    },
    'a requestBody in Swagger': json(object({ a: string }), { a: '1' }, { swagger: '2.0' }),
    "an operation's body replaces its path item's": {
      at: 'POST /x',
      root: {
        swagger: '2.0',
        paths: {
          '/x': {
            parameters: [{ name: 'shared', in: 'body', schema: object({ a: string }) }],
            post: { parameters: [{ name: 'own', in: 'body', schema: object({ b: string }) }], responses: {} },
          },
        },
      },
      input: { body: { b: '1' } },
      sent: { json: { b: '1' } },
    },
    'a scheme named by a reference': {
      root: { openapi: '3.2.0', components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } } },
      operation: { security: [{ '#/components/securitySchemes/token': [] }] },
      credentials: { token: 'secret-1' },
      sent: { headers: { authorization: 'Bearer secret-1' } },
    },
    'an empty server address': { root: { servers: [{ url: '' }] }, baseUrl: 'from-document', sent: '/x' },
    "a base URL wins over an operation's server with no scheme": {
      operation: { servers: [{ url: '//files.invalid/v2' }] },
      sent: '/x',
    },
  }),
)('%s', (_, shortCase) => runShortCase(shortCase));
