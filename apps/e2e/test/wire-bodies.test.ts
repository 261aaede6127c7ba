import zlib from 'node:zlib';
import { test } from 'vitest';
import { runShortCase } from './wire.ts';

const BYTES = Buffer.from([0, 255, 13, 10, 128]);
const base64 = BYTES.toString('base64');
const string = { type: 'string' };
const file = { type: 'string', format: 'binary' };
const object = (properties, required = []) => ({ type: 'object', properties, required });
const V30 = { openapi: '3.0.3' };

const post = (mediaType, media, body, sent, root = {}) => ({
  at: 'POST /x',
  operation: { requestBody: { required: true, content: { [mediaType]: media } } },
  input: body === undefined ? {} : { body },
  sent: sent && { headers: { 'content-type': mediaType }, ...sent },
  root,
});
const json = (schema, body, root) => post('application/json', { schema }, body, { json: body }, root);
const refused = (schema, body, root) => post('application/json', { schema }, body, undefined, root);
const named = { components: { schemas: { Name: string } } };

test.each(
  Object.entries({
    'a map': json({ type: 'object', additionalProperties: { type: 'integer' } }, { a: 1, 'b c': 2 }),
    'fields beside a map': json({ ...object({ a: string }), additionalProperties: string }, { a: '1', b: '2' }),
    'a free-form object': json({ type: 'object' }, { a: { b: [null] } }),
    'a JSON string keeps its quotes': post('application/json', { schema: string }, 'a', { text: '"a"' }),
    'a JSON false': json({ type: 'boolean' }, false),
    'a vendor type that ends in +json': post(
      'application/vnd.api+json',
      { schema: object({ a: string }) },
      { a: '1' },
      { json: { a: '1' } },
    ),
    'a required body with no field given': post('application/json', { schema: object({ a: string }) }, undefined, {
      json: {},
    }),
    'an optional body that is not given': {
      at: 'POST /x',
      operation: { requestBody: { content: { 'application/json': { schema: object({ a: string }, ['a']) } } } },
      sent: { text: '', headers: { 'content-type': undefined } },
    },
    'JSON is chosen among several types': {
      at: 'POST /x',
      operation: {
        requestBody: {
          content: {
            'application/xml': { schema: object({ a: string }) },
            'application/json': { schema: object({ a: string }) },
          },
        },
      },
      input: { body: { a: '1' } },
      sent: { json: { a: '1' } },
    },
    'a required readOnly field is not asked for': json(
      object({ id: { ...string, readOnly: true }, a: string }, ['id', 'a']),
      { a: '1' },
    ),
    'a nested required readOnly field is not asked for': json(
      object({ o: object({ id: { ...string, readOnly: true } }, ['id']) }),
      { o: {} },
    ),
    'a writeOnly field is sent': json(object({ secret: { ...string, writeOnly: true } }, ['secret']), { secret: 'x' }),
    'null in a list of types': json(object({ a: { type: ['string', 'null'] }, b: string }), { a: null }),
    'null where it is not allowed is refused': refused(object({ a: string }), { a: null }),
    'a missing required field is refused': refused(object({ a: string }, ['a']), {}),
    'a value that fits no branch is refused': refused(
      { oneOf: [object({ a: string }, ['a']), object({ b: string }, ['b'])] },
      { c: 1 },
    ),
    'siblings of a reference apply in 3.1': refused(
      object({ a: { $ref: '#/components/schemas/Name', maxLength: 1 } }),
      { a: 'ab' },
      named,
    ),
    'siblings of a reference are ignored in 3.0': json(
      object({ a: { $ref: '#/components/schemas/Name', maxLength: 1 } }),
      { a: 'ab' },
      { ...named, ...V30 },
    ),
    'an int64 keeps its digits': post(
      'application/json',
      { schema: object({ n: { type: 'integer', format: 'int64' } }) },
      { n: 2n ** 63n - 1n },
      { text: '{"n":9223372036854775807}' },
    ),
    'a field named idempotency_key': json(object({ idempotency_key: string }), { idempotency_key: 'k' }),
    'a media type from components in 3.2': post(
      'application/json',
      { $ref: '#/components/mediaTypes/M' },
      { a: '1' },
      { json: { a: '1' } },
      { openapi: '3.2.0', components: { mediaTypes: { M: { schema: object({ a: string }) } } } },
    ),
    'XML as text': post('application/xml', { schema: object({ a: string }) }, '<a>茶</a>', { text: '<a>茶</a>' }),
    'CSV as text': post('text/csv', {}, 'a,b\r\n', { text: 'a,b\r\n' }),
    'bytes as the body': post('application/octet-stream', { schema: file }, { base64 }, { base64 }, V30),
    'bytes with no schema': post('image/png', {}, { base64 }, { base64 }),
    'a form field joined by commas': post(
      'application/x-www-form-urlencoded',
      { schema: object({ a: { type: 'array', items: string } }), encoding: { a: { explode: false } } },
      { a: ['1', '2'] },
      { form: [['a', '1,2']] },
    ),
    'an object in a form travels as JSON': post(
      'application/x-www-form-urlencoded',
      { schema: object({ a: { type: 'object' } }) },
      { a: { b: 1 } },
      { form: [['a', '{"b":1}']] },
    ),
    'an upload with its name and type': post(
      'multipart/form-data',
      { schema: object({ f: file, note: string }) },
      { f: { base64, filename: 'a.png', contentType: 'image/png' }, note: 'hi' },
      {
        holds: [
          `name="f"; filename="a.png"\r\nContent-Type: image/png\r\n\r\n${BYTES.toString('latin1')}\r\n`,
          'name="note"\r\n\r\nhi',
        ],
      },
      V30,
    ),
    'several uploads given as text, typed by the encoding': post(
      'multipart/form-data',
      {
        schema: object({
          f: { type: 'array', items: { type: 'string', contentMediaType: 'application/octet-stream' } },
        }),
        encoding: { f: { contentType: 'text/csv' } },
      },
      { f: ['a', 'b'] },
      {
        form: [
          ['f', 'a'],
          ['f', 'b'],
        ],
        holds: ['filename="f"\r\nContent-Type: text/csv'],
      },
    ),
    'a Swagger 2.0 file': {
      at: 'POST /x',
      root: { swagger: '2.0' },
      operation: { consumes: ['multipart/form-data'], parameters: [{ in: 'formData', name: 'f', type: 'file' }] },
      input: { body: { f: { base64, filename: 'a.bin' } } },
      sent: {
        headers: { 'content-type': 'multipart/form-data' },
        holds: ['filename="a.bin"', BYTES.toString('latin1')],
      },
    },
    'a Swagger 2.0 body parameter': {
      at: 'POST /x',
      root: { swagger: '2.0', definitions: { A: object({ a: { ...string, 'x-nullable': true } }) } },
      operation: { parameters: [{ in: 'body', name: 'payload', schema: { $ref: '#/definitions/A' } }] },
      input: { body: { a: null } },
      sent: { headers: { 'content-type': 'application/json' }, json: { a: null } },
    },
  }),
)('request: %s', (_, shortCase) => runShortCase(shortCase));

const reply = (type, body, result, headers = {}) => ({
  operation: { responses: { 200: { description: 'Done', content: { [type.split(';')[0]]: {} } } } },
  reply: { headers: { 'content-type': type, ...headers }, body },
  result,
});
const packed = (encoding, pack) =>
  reply('application/json', pack('{"a":1}'), { a: 1 }, { 'content-encoding': encoding });

test.each(
  Object.entries({
    'an empty 200': reply('application/json', '', null),
    'a reply to HEAD': { at: 'HEAD /x', result: null },
    'text that looks like JSON': reply('text/plain', '123', '123'),
    'Latin-1 text': reply('text/plain; charset=ISO-8859-1', Buffer.from('café', 'latin1'), 'café'),
    'GBK text': reply('text/plain; charset=gbk', Buffer.from([0xb2, 0xe8]), '茶'),
    'UTF-16 text': reply('text/plain; charset="utf-16le"', Buffer.from('茶', 'utf16le'), '茶'),
    'JSON after a byte order mark': reply('application/json', '\ufeff{"a":1}', { a: 1 }),
    'a type that ends in +json': reply('application/hal+json', '{"a":1}', { a: 1 }),
    XML: reply('application/xml', '<a/>', '<a/>'),
    'an image': reply('image/png', BYTES, base64),
    gzip: packed('gzip', zlib.gzipSync),
    deflate: packed('deflate', zlib.deflateSync),
    brotli: packed('br', zlib.brotliCompressSync),
  }),
)('reply: %s', (_, shortCase) => runShortCase(shortCase));
