// The providers' stated rules for tools, written apart from the code that makes the definitions.
import { type Schema, subschemas } from '@toolcharter/runtime';

/** One definition, whatever its provider's wrapping. */
export interface Unwrapped {
  name: string;
  schema: Schema;
  strict?: boolean;
}

/** Each rule by its statement, with whether it holds. */
type Rules = Record<string, boolean>;

const everySchema = (schema: Schema): Schema[] => [
  schema,
  ...[...subschemas(schema), ...Object.values(schema.$defs ?? {})].flatMap(everySchema),
];
const namesIn = (schema: Schema): string[] => Object.keys(schema.properties ?? {});
const usesOnly = (all: Schema[], keywords: string): boolean =>
  all.flatMap((schema) => Object.keys(schema)).every((keyword) => keywords.split(' ').includes(keyword));
const depthOf = (schema: Schema): number =>
  Number(schema.type === 'object' || schema.type === 'array') + Math.max(0, ...subschemas(schema).map(depthOf));

const SHAPE = 'type description properties required additionalProperties items enum anyOf format';
const FORMATS = ['date-time', 'date', 'time', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid'];

function anyProvider({ schema }: Unwrapped, all: Schema[]): Rules {
  return {
    'the root is a plain object':
      schema.type === 'object' && !['oneOf', 'anyOf', 'allOf', 'enum', 'not'].some((key) => key in schema),
    'every reference resolves': all.every(
      ({ $ref }) => !$ref || Object.hasOwn(schema.$defs ?? {}, $ref.replace('#/$defs/', '')),
    ),
    'every array says what it holds': all.every(({ type, items }) => items || ![type].flat().includes('array')),
  };
}

function anyStrict(all: Schema[], formats: string[]): Rules {
  return {
    'every object is closed': all.every((each) => each.type !== 'object' || each.additionalProperties === false),
    'every value has a type or alternatives, not both': all.every((each) => Boolean(each.type) !== Boolean(each.anyOf)),
    'only known formats': all.every(({ format }) => !format || formats.includes(format)),
  };
}

function openai(tool: Unwrapped, all: Schema[]): Rules {
  const values = all.flatMap((each) => each.enum ?? []);
  return {
    'the name fits': /^[\w-]{1,64}$/.test(tool.name),
    'strict is stated': tool.strict !== undefined,
    ...(tool.strict && {
      ...anyStrict(all, FORMATS),
      'every property is required': all.every((each) => namesIn(each).every((name) => each.required?.includes(name))),
      'only accepted keywords': usesOnly(
        all,
        `${SHAPE} pattern minimum maximum exclusiveMinimum exclusiveMaximum minItems maxItems`,
      ),
      'at most 5,000 properties': all.flatMap(namesIn).length <= 5_000,
      'at most 10 levels': depthOf(tool.schema) <= 10,
      'at most 1,000 enum values': values.length <= 1_000,
      'at most 120,000 characters': [...all.flatMap(namesIn), ...values].join('').length <= 120_000,
      'no long enum of over 15,000 characters': all.every(
        ({ enum: list = [] }) => list.length <= 250 || list.join('').length <= 15_000,
      ),
    }),
  };
}

function anthropic(tool: Unwrapped, all: Schema[]): Rules {
  return {
    'the name fits': /^[\w-]{1,128}$/.test(tool.name),
    'input names fit': namesIn(tool.schema).every((name) => /^[\w.-]{1,64}$/.test(name)),
    ...(tool.strict && {
      ...anyStrict(all, [...FORMATS, 'uri']),
      'only accepted keywords': usesOnly(all, `${SHAPE} pattern minItems const default`),
      'minItems is 0 or 1': all.every(({ minItems = 0 }) => minItems <= 1),
      'enums are of scalars': all
        .flatMap((each) => each.enum ?? [])
        .every((value) => value === null || typeof value !== 'object'),
      'no lookaround or backreference': all.every(({ pattern = '' }) => !/\(\?(=|!|<=|<!)|\\\d/.test(pattern)),
    }),
  };
}

function gemini(tool: Unwrapped, all: Schema[]): Rules {
  return {
    'the name fits': /^[A-Za-z_][\w.:-]{0,127}$/.test(tool.name),
    'input names fit': namesIn(tool.schema).every((name) => /^[A-Za-z_]\w{0,63}$/.test(name)),
    'only documented keywords': usesOnly(all, `${SHAPE} minimum maximum minItems`),
  };
}

function anthropicRequest(tools: Unwrapped[]): Rules {
  const strict = tools.filter((tool) => tool.strict);
  const all = strict.flatMap(({ schema }) => everySchema(schema));
  return {
    'at most 20 strict tools': strict.length <= 20,
    'at most 24 optional inputs':
      all.flatMap((each) => namesIn(each).filter((name) => !each.required?.includes(name))).length <= 24,
    'at most 16 unions': all.filter(({ anyOf, type }) => anyOf || Array.isArray(type)).length <= 16,
  };
}

/** The rules that one request's definitions break. The number of tools is not among them. */
export function brokenRules(provider: string, tools: Unwrapped[]): string[] {
  const own = provider === 'anthropic' ? anthropic : provider === 'gemini' ? gemini : openai;
  const broken = (name: string, rules: Rules): string[] =>
    Object.entries(rules).flatMap(([rule, holds]) => (holds ? [] : `${provider}, ${name}: ${rule}`));
  return [
    ...tools.flatMap((tool) => {
      const all = everySchema(tool.schema);
      return broken(tool.name, { ...anyProvider(tool, all), ...own(tool, all) });
    }),
    ...broken('the request', provider === 'anthropic' ? anthropicRequest(tools) : {}),
  ];
}
