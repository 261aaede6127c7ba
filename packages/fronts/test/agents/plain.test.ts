import { createTools } from '@toolcharter/fronts/agent';
import { validate } from '@toolcharter/runtime';
import { mcpPages } from '@toolcharter/runtime/definitions';
import { describe, expect, test } from 'vitest';
import { questionFor } from '../../src/agent/question.ts';
import { catalogWith, echoing } from './catalog.ts';

test('a list with no stated limit is cut at 20, and its schema says how to go on', async () => {
  const catalog = catalogWith([{ name: 'echo', output: { schema: { type: 'array' } } }, { name: 'one' }]);
  const [list, one] = createTools(
    catalog,
    echoing(() => Array.from({ length: 25 }, (_, index) => index)),
  );
  expect([list, one].map(({ inputSchema }) => Object.keys(inputSchema.properties))).toEqual([['continue_from'], []]);
  const { data, meta } = await list.execute();
  expect(data).toHaveLength(20);
  expect((await list.execute({ continue_from: meta.next })).data).toEqual([20, 21, 22, 23, 24]);
});

test('schemas that all refer to each other give a small definition, which allows what the tool does', () => {
  const keys = Array.from({ length: 300 }, (_, index) => `S${index}`);
  const links = (index) =>
    Object.fromEntries([1, 2, 3].map((step) => [`to${step}`, { $ref: `#/$defs/${keys[(index * 3 + step) % 300]}` }]));
  const schemas = Object.fromEntries(
    keys.map((key, index) => [
      key,
      { type: 'object', description: 'x'.repeat(500), properties: links(index), required: index > 297 ? [key] : [] },
    ]),
  );
  const either = { oneOf: [{ $ref: '#/$defs/S298' }, { $ref: '#/$defs/S299' }] };
  const value = {
    type: 'object',
    properties: { ...links(0), deep: [1, 2, 3, 4].reduce((items) => ({ type: 'array', items }), either) },
  };
  const [{ inputSchema }] = createTools(catalogWith([{ name: 'echo', properties: { value } }], schemas), { env: {} });
  const text = JSON.stringify(inputSchema);
  expect(text.length).toBeLessThan(20_000);
  for (const [, key] of text.matchAll(/#\/\$defs\/(\w+)/g)) expect(inputSchema.$defs).toHaveProperty(key);
  expect(
    validate(inputSchema, { value: { deep: [[[[{ S299: 1 }]]]] } }, { schema: (key) => inputSchema.$defs[key] }),
  ).toEqual([]);
});

test('a definition holds nothing that JSON.stringify or a validator throws on', () => {
  const properties = {
    id: { type: 'integer', maximum: 2n ** 63n, examples: [2n ** 60n] },
    code: { type: 'string', pattern: '\\_' },
  };
  const [{ inputSchema }] = createTools(catalogWith([{ name: 'echo', properties }]), { env: {} });
  expect(inputSchema.properties).toEqual({ id: { type: 'integer', maximum: 2 ** 63 }, code: { type: 'string' } });
});

test('an MCP listing that no client could read whole comes in pages', () => {
  const tools = ['a', 'b', 'c'].map((name) => ({ name, description: 'x'.repeat(3_500_000) }));
  expect(mcpPages(catalogWith(tools)).map((page) => page.map(({ name }) => name))).toEqual([['a', 'b'], ['c']]);
});

test('a question shows the characters that would hide or reorder its text', () => {
  const input = { title: 'a\u202eb\u200b\u{e0041}' };
  const question = questionFor({ preview: 'Open it.', input });
  expect(question).toContain('a\\u202eb\\u200b\\udb40\\udc41');
  expect(JSON.parse(question.slice(question.indexOf('{')))).toEqual(input);
});

describe('search', () => {
  const catalog = catalogWith([
    { name: 'echo', summary: 'List the invoices of an organization.' },
    { name: 'invoice_notes', summary: 'Create a note on an invoice line.', effect: 'write' },
    { name: 'invoices_create', summary: 'Create an invoice.', effect: 'write' },
    { name: 'pin', summary: 'Pin a customer.', effect: 'write' },
    { name: 'release', summary: 'Unpin a customer.', effect: 'write' },
    { name: 'mute', summary: 'Disable reminders.', effect: 'write' },
    { name: 'wake', summary: 'Enable reminders.', effect: 'write' },
    { name: 'refund', summary: '退还订单款项', effect: 'write' },
  ]);
  const [search, describeTool, read, write] = createTools(catalog, { ...echoing(() => 'ran'), search: true });

  test.each([
    ['make a new invoice', 'invoices_create'],
    ['show org invoices', 'echo'],
    ['invoice_notes', 'invoice_notes'],
    ['list invoces', 'echo'],
    ['remove the pin from a customer', 'release'],
    ['Turn on reminders', 'wake'],
    ['which invoices are there', 'echo'],
    ['订单退款', 'refund'],
    ['constructor', undefined],
    ['?!', undefined],
  ])('%s', async (query, name) => {
    expect((await search.execute({ query })).data[0]?.name).toBe(name);
  });

  test('describes a tool, and suggests a mistyped one', async () => {
    expect((await describeTool.execute({ name: 'echo' })).data).toMatchObject({
      effect: 'read',
      inputSchema: { type: 'object' },
    });
    expect((await describeTool.execute({ name: 'ecko' })).error).toMatchObject({
      code: 'UNKNOWN_TOOL',
      hint: expect.stringContaining('"echo"'),
    });
    expect((await search.execute({})).error.problems).toMatchObject([{ input: 'query' }]);
  });

  test('keeps reads and writes apart, even a write that needs no confirming', async () => {
    expect((await read.execute({ name: 'echo' })).data).toBe('ran');
    expect((await read.execute({ name: 'refund' })).error.problems).toEqual([
      { input: 'name', message: 'refund is a write: use call_write_tool.' },
    ]);
    expect((await write.execute({ name: 'echo' })).error.code).toBe('INVALID_ARGS');
  });
});
