import { expect, test } from 'vitest';
import { memoryFiles } from '../../src/files.ts';
import { idempotencyHeader, pagingOf } from '../../src/import/recognise.ts';
import { readDescription } from '../../src/openapi/index.ts';

const [integer, string] = [{ type: 'integer' }, { type: 'string' }];
const list = { type: 'array', items: { properties: { id: string } } };

function read(parameters, schema, headers = {}, place = 'query') {
  const get = {
    parameters: Object.entries(parameters).map(([name, { required, ...each }]) => ({
      in: place,
      name,
      required,
      schema: each,
    })),
    responses: { 200: { headers, content: { 'application/json': { schema } } } },
  };
  const { description } = readDescription(
    'a.json',
    memoryFiles({ 'a.json': JSON.stringify({ openapi: '3.1.0', paths: { '/x': { get } } }) }),
  );
  return [description.operations[0].read(), description];
}

test.each([
  [read({ page: integer, per_page: integer }, list), { style: 'page', page: 'page', size: 'per_page' }],
  [
    read({ pageNo: { ...integer, minimum: 0 }, pageSize: integer }, { properties: { rows: list } }),
    { style: 'page', page: 'pageNo', first: 0, size: 'pageSize' },
  ],
  [read({ $skip: integer, $top: integer }, list), { style: 'offset', offset: '$skip', size: '$top' }],
  [
    read({ pageToken: string }, { properties: { items: list, nextPageToken: string } }),
    { style: 'cursor', cursor: 'pageToken', next: 'nextPageToken' },
  ],
  [
    read({ cursor: string }, { properties: { items: list, meta: { properties: { next_cursor: string } } } }),
    { style: 'cursor', cursor: 'cursor', next: 'meta.next_cursor' },
  ],
  [
    read({ starting_after: string }, { properties: { data: list, has_more: {} } }),
    { style: 'cursor', cursor: 'starting_after', next: 'data.-1.id' },
  ],
  [read({ per_page: integer, since: integer }, list, { Link: {} }), { style: 'link', size: 'per_page' }],
  [read({ limit: integer }, list), undefined],
  [read({ page: integer }, list), undefined],
  [read({ page: string, limit: integer }, list), undefined],
  [read({ page: { ...integer, required: true }, limit: integer }, list), undefined],
  [read({ page: integer, limit: integer }, { properties: { text: string } }), undefined],
  [read({ cursor: string, limit: integer }, list), undefined],
])('paging case %#', ([detail, description], paging) => {
  expect(pagingOf(detail, description)).toEqual(paging);
});

test.each([
  ['Idempotency-Key', true],
  ['x-acme-idempotency-token', true],
  ['X-Request-Id', false],
  ['Idempotency-Window', false],
])('the header %s', (name, recognised) => {
  expect(idempotencyHeader(read({ [name]: string }, {}, {}, 'header')[0])).toBe(recognised ? name : undefined);
});
