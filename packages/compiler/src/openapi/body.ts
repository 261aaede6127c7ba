// OpenAPI, "Request Body Object" and "Encoding Object"; Swagger's `body` and `formData` parameters.
import {
  FILE_SCHEMA,
  type HttpBody,
  own,
  resolveSchema,
  type Schema,
  type SchemaSource,
  type Serialization,
} from '@toolcharter/runtime';
import { allOf, anyOf, mayBe, partsOf, propertiesOf, rewriteParts } from '../schemas.ts';
import { allowsJson, isMediaType, kindOf, preferred, swaggerTypes } from './media.ts';
import { child, flagAt, flaw, members, NOTHING_NEEDED, type Node, textAt } from './node.ts';
import { type Declared, parameterSchema, serializationOf, type Unnamed } from './parameters.ts';
import type { Reading } from './reading.ts';

interface Offer extends Omit<HttpBody, 'required'> {
  schema: Schema;
}

/** A request's body and the fields that fill it. */
export interface BodyFields {
  body?: HttpBody;
  fields: Unnamed[];
}

const ORDER = ['json', 'form', 'multipart', 'text', 'binary'];
const CONCRETE = {
  json: 'application/json',
  form: 'application/x-www-form-urlencoded',
  multipart: 'multipart/form-data',
  text: 'text/plain',
  binary: 'application/octet-stream',
};

const described = (schema: Schema, description: string | undefined): Schema =>
  description ? { ...schema, description } : schema;

function isBytes(schema: Schema, source: SchemaSource): boolean {
  return partsOf(schema, source, true).some(
    (part) =>
      part.format === 'binary' ||
      (part.contentMediaType && !part.contentEncoding && kindOf(part.contentMediaType) !== 'json'),
  );
}

/** A multipart field's schema as an upload or a list of uploads, if that is what it is. */
function asUpload(schema: Schema, source: SchemaSource, encodedAs?: string): Schema | undefined {
  const resolved = resolveSchema(schema, source);
  const untyped = Object.keys(resolved).every((key) => key === 'description' || key === 'title');
  if (isBytes(schema, source) || (untyped && encodedAs && kindOf(encodedAs) === 'binary'))
    return described(FILE_SCHEMA, resolved.description);
  const list = partsOf(schema, source, true).find((part) => part.items && isBytes(part.items, source));
  return list && described({ ...list, items: FILE_SCHEMA }, resolved.description);
}

function withUploads({ schema, encoding }: Offer, source: SchemaSource): Schema {
  const upload = ([name, property]: [string, Schema]): Schema | undefined =>
    asUpload(property, source, own(encoding, name)?.contentType);
  return rewriteParts(
    schema,
    source,
    (part) => Object.entries(part.properties ?? {}).some(upload),
    (part) => ({
      ...part,
      properties: Object.fromEntries(
        Object.entries(part.properties ?? {}).map((each) => [each[0], upload(each) ?? each[1]]),
      ),
    }),
  );
}

// Flattening would lose what these say about the object as a whole, or the keys that it does not list.
function isPlain(part: Schema): boolean {
  const isObjectType =
    part.type === undefined || [part.type].flat().every((type) => type === 'object' || type === 'null');
  return (
    isObjectType &&
    !(
      part.anyOf ||
      part.oneOf ||
      part.not ||
      part.if ||
      part.additionalProperties ||
      part.patternProperties ||
      part.dependentRequired ||
      part.items
    )
  );
}

// A body that may be null is still a body of fields.
function withoutNull(schema: Schema, source: SchemaSource): Schema {
  const { anyOf: choices, properties, allOf: parts } = resolveSchema(schema, source);
  return choices?.length === 2 && choices[1]?.type === 'null' && !properties && !parts
    ? (choices[0] as Schema)
    : schema;
}

function objectFields(
  whole: Schema,
  required: boolean,
  description: string | undefined,
  source: SchemaSource,
): Unnamed[] {
  const parts = partsOf(withoutNull(whole, source), source);
  const properties = propertiesOf(parts);
  const needed = new Set(parts.flatMap((part) => part.required ?? []));
  if (parts.every(isPlain) && (properties.size > 0 || parts.some((part) => part.additionalProperties === false))) {
    for (const name of needed) if (!properties.has(name)) properties.set(name, []);
    return [...properties].map(([wireName, schemas]) => ({
      in: 'body',
      wireName,
      required: needed.has(wireName),
      schema: allOf(schemas),
    }));
  }
  const inner = [...propertiesOf(partsOf(whole, source, true))].map(([wireName, schemas]): Unnamed => {
    return { in: 'body', wireName, required: needed.has(wireName), schema: anyOf(schemas), inner: true };
  });
  return [{ in: 'body', required, schema: described(whole, whole.description ?? description) }, ...inner];
}

function fieldsOf(offer: Offer, required: boolean, description: string | undefined, source: SchemaSource): BodyFields {
  const { kind, encoding } = offer;
  const isUpload = kind === 'binary' || (kind !== 'json' && isBytes(offer.schema, source));
  // Text is always written as UTF-8, so it must not go out under another charset's name.
  const label = isUpload ? offer.mediaType : offer.mediaType.replace(/(;\s*charset=)(?!"?utf-8)[^;]*/i, '$1utf-8');
  const body: HttpBody = {
    kind,
    mediaType: label.includes('*') ? CONCRETE[kind] : label,
    required,
    ...(encoding && { encoding }),
  };
  const whole = (schema: Schema): BodyFields => ({
    body,
    fields: [{ in: 'body', required, schema: described(schema, offer.schema.description ?? description) }],
  });
  if (isUpload) return whole(FILE_SCHEMA);
  if (kind === 'text') {
    const isScalar = ['string', 'number', 'integer', 'boolean'].some((type) => mayBe(type, offer.schema, source));
    return whole(isScalar ? offer.schema : { type: 'string', contentMediaType: body.mediaType });
  }
  return {
    body,
    fields: objectFields(
      kind === 'multipart' ? withUploads(offer, source) : offer.schema,
      required,
      description,
      source,
    ),
  };
}

// A base with a discriminator stands for its subtypes, whose properties it does not list, so it must stay open.
function bodySchema(holder: Node, { pool, references, flaws }: Reading): Schema {
  const node = child(holder, 'schema');
  const schema = pool.read(node, 'input', flaws);
  const isBase = child(references.follow(node, []) ?? node, 'discriminator').value !== undefined;
  return isBase && partsOf(schema, pool).every(isPlain) ? { additionalProperties: true, ...schema } : schema;
}

function offerOf(mediaType: string, schema: Schema, source: SchemaSource): Offer {
  const isJson = allowsJson(mediaType) && Object.keys(schema).length > 0 && !isBytes(schema, source);
  return { kind: isJson ? 'json' : kindOf(mediaType), mediaType, schema };
}

function readEncoding(media: Node, kind: Offer['kind'], reading: Reading): HttpBody['encoding'] {
  // Styles reach multipart in 3.1. Before that, only `explode: false` has one plain meaning there.
  const hasStyles = kind === 'form' || !/^3(\.0|$)/.test(textAt(reading.references.top, 'openapi') ?? '');
  const entries = members(child(media, 'encoding')).map(([name, node]): [string, Partial<Serialization>] => {
    const styled = hasStyles
      ? ['style', 'explode', 'allowReserved'].some((key) => child(node, key).value !== undefined)
      : flagAt(node, 'explode') === false && child(node, 'contentType').value === undefined;
    const contentType = textAt(node, 'contentType');
    const headers = child(node, 'headers');
    if (members(headers).length > 0) {
      reading.flaws.push(
        flaw(
          'warning',
          headers,
          `Headers on the part "${name}" are not supported, so they are not sent.`,
          NOTHING_NEEDED,
          'unsupported-feature',
        ),
      );
    }
    return [
      name,
      {
        ...(styled && serializationOf(node, 'query', reading)),
        ...(contentType && /^[ -~]+$/.test(contentType) && { contentType }),
      },
    ];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

// A file cannot travel as JSON or in a plain form, so a multipart offer that has one comes first.
function choose<Each extends Offer>(offers: Each[], source: SchemaSource): Each | undefined {
  const uploading = offers.find((offer) => offer.kind === 'multipart' && withUploads(offer, source) !== offer.schema);
  return uploading ?? preferred(offers, ORDER);
}

function openApiBody(reading: Reading): BodyFields {
  const { references, pool, flaws } = reading;
  const node = references.follow(child(reading.operation, 'requestBody'), flaws);
  if (!node) return { fields: [] };
  const offers = members(child(node, 'content')).map(([written, stated]) => {
    const offered: Reading = { ...reading, flaws: [] };
    const media = references.follow(stated, offered.flaws) ?? stated;
    const mediaType = isMediaType(written) ? written : CONCRETE.json;
    if (mediaType !== written)
      offered.flaws.push(flaw('warning', stated, `"${written}" is not a media type, so JSON is sent.`, NOTHING_NEEDED));
    const offer = offerOf(mediaType, bodySchema(media, offered), pool);
    const encoding =
      offer.kind === 'form' || offer.kind === 'multipart' ? readEncoding(media, offer.kind, offered) : undefined;
    for (const key of ['prefixEncoding', 'itemEncoding']) {
      if (child(media, key).value === undefined) continue;
      offered.flaws.push(
        flaw(
          'error',
          child(media, key),
          'Multipart bodies whose parts have no names are not supported.',
          'Write an adapter for this operation.',
          'unsupported-feature',
        ),
      );
    }
    return { ...offer, encoding, flaws: offered.flaws };
  });
  const offer = choose(offers, pool);
  if (!offer) return { fields: [] };
  flaws.push(...offer.flaws);
  return fieldsOf(offer, flagAt(node, 'required') === true, textAt(node, 'description'), pool);
}

function swaggerBody(declared: Declared[], reading: Reading): BodyFields {
  const { pool, flaws } = reading;
  const consumes = swaggerTypes(reading, 'consumes');
  const form = declared.filter(({ place }) => place === 'formData');
  const [whole, another] = declared.filter(({ place }) => place === 'body');
  const extra = whole && (another ?? form[0]);
  if (extra)
    flaws.push(
      flaw(
        'error',
        extra.node,
        'The operation has a body parameter already, and a request has only one body.',
        'Correct the description, or write an adapter for this operation.',
      ),
    );
  if (whole) {
    const schema = bodySchema(whole.node, reading);
    const offers = consumes.map((mediaType) => offerOf(mediaType, schema, pool));
    const offer =
      choose(offers, pool) ?? offerOf(isBytes(schema, pool) ? CONCRETE.binary : CONCRETE.json, schema, pool);
    return fieldsOf(offer, flagAt(whole.node, 'required') === true, whole.description, pool);
  }
  if (form.length === 0) return { fields: [] };
  const properties = Object.fromEntries(form.map((each) => [each.name, parameterSchema(each, each.node, reading)]));
  const required = form.filter(({ node }) => flagAt(node, 'required')).map(({ name }) => name);
  const lists = form.filter(({ node }) => textAt(node, 'type') === 'array');
  const kinds = consumes.map(kindOf);
  const hasFile = Object.values(properties).some((schema) => asUpload(schema, pool));
  const kind = hasFile || (kinds.includes('multipart') && !kinds.includes('form')) ? 'multipart' : 'form';
  const encoding =
    lists.length > 0
      ? Object.fromEntries(lists.map(({ name, node }) => [name, serializationOf(node, 'query', reading)]))
      : undefined;
  return fieldsOf(
    { kind, mediaType: CONCRETE[kind], schema: { properties, required }, encoding },
    required.length > 0,
    undefined,
    pool,
  );
}

/** The body that an operation takes, in the one media type that suits it best. */
export function readBody(declared: Declared[], reading: Reading): BodyFields {
  return reading.swagger ? swaggerBody(declared, reading) : openApiBody(reading);
}
