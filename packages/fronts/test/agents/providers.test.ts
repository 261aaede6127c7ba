import { createTools } from '@toolcharter/fronts/providers';
import { describe, expect, test } from 'vitest';
import { catalogWith, echoing } from './catalog.ts';

const string = { type: 'string' };
const object = (properties, required = []) => ({ type: 'object', properties, required });
const SCHEMAS = {
  Node: object({ name: string, children: { type: 'array', items: { $ref: '#/$defs/Node' } } }),
  Named: object({ name: string }, ['name']),
};

const made = (provider, value, required = ['value']) =>
  createTools(catalogWith([{ name: 'echo', properties: { value }, required }], SCHEMAS), provider, {
    ...echoing(),
    strict: true,
  });

describe('OpenAI in strict mode', () => {
  test.each([
    [
      'a limit goes in the description',
      { ...string, maxLength: 5, description: 'A code.' },
      { ...string, description: 'A code. (maxLength: 5)' },
    ],
    ['const is an enum of one', { const: 'a' }, { ...string, enum: ['a'] }],
    [
      'several types are alternatives',
      { type: ['string', 'null'], enum: ['a', null] },
      { anyOf: [{ ...string, enum: ['a'] }, { type: 'null' }] },
    ],
    ['a lookahead is left out', { ...string, pattern: '^(?!a)' }, { ...string, description: '(pattern: ^(?!a))' }],
    [
      'allOf is merged',
      { allOf: [{ $ref: '#/$defs/Named' }, object({ age: { type: 'integer' } })] },
      {
        ...object({ name: string, age: { anyOf: [{ type: 'integer' }, { type: 'null' }] } }, ['name', 'age']),
        additionalProperties: false,
      },
    ],
  ])('%s', (_, given, wanted) => {
    const [{ function: tool }] = made('openai', given).definitions;
    expect([tool.strict, tool.parameters.properties.value]).toEqual([true, wanted]);
  });

  test.each([
    [{ type: 'object' }, 'takes keys that are not listed'],
    [{}, 'takes any value'],
    [{ $ref: '#/$defs/Node' }, 'is recursive'],
  ])('%j makes its tool not strict, and says why', (given, why) => {
    const { definitions, notes } = made('openai', given);
    expect(definitions[0].function).toMatchObject({ strict: false, parameters: { properties: { value: given } } });
    expect(notes).toMatchObject([{ tool: 'echo', message: `${why}, so the tool is not strict` }]);
  });

  test('null means left out at any depth, except where null is required', async () => {
    const item = {
      oneOf: [
        object({ a: string }, ['a']),
        object({ b: string, constructor: string, kept: { type: ['string', 'null'] } }, ['b', 'kept']),
      ],
    };
    const { dispatch } = made('openai', { type: 'array', items: item }, []);
    const data = async (value) =>
      JSON.parse(
        (await dispatch({ id: '1', function: { name: 'echo', arguments: JSON.stringify({ value }) } })).content,
      ).data;
    expect(await data([{ b: 'x', constructor: null, kept: null }])).toEqual({ value: [{ b: 'x', kept: null }] });
    expect(await data(null)).toEqual({});
  });

  test('says that an optional input can no longer be set to null', () => {
    expect(made('openai', { type: ['string', 'null'] }, []).notes).toMatchObject([
      { input: 'value', message: expect.stringContaining('null') },
    ]);
  });
});

test("Anthropic's limit on optional inputs is shared, and writes get it first", () => {
  const properties = Object.fromEntries([...'abcdefghijklm'].map((name) => [name, string]));
  const catalog = catalogWith([
    { name: 'read', properties },
    { name: 'write', effect: 'write', properties },
    { name: 'small' },
  ]);
  const { definitions, notes } = createTools(catalog, 'anthropic', { env: {}, strict: true });
  expect(definitions.map(({ strict }) => strict)).toEqual([undefined, true, true]);
  expect(notes).toMatchObject([{ tool: 'read', message: expect.stringContaining('optional inputs') }]);
});

test('Gemini gets a recursive schema to one level, with no references', () => {
  const { definitions, notes } = made('gemini', { $ref: '#/$defs/Node' });
  expect(definitions[0].parametersJsonSchema.properties.value.properties.children).toEqual({
    type: 'array',
    items: { type: 'object' },
  });
  expect(notes).toMatchObject([{ input: 'value.children.*' }]);
});

test('more tools than one request takes are reported', () => {
  const catalog = catalogWith(Array.from({ length: 129 }, (_, index) => ({ name: `tool_${index}` })));
  expect(createTools(catalog, 'openai', { env: {} }).notes).toEqual([
    { message: expect.stringContaining('at most 128') },
  ]);
});
