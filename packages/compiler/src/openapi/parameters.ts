// OpenAPI, "Parameter Object" and "Path Templating".
import { type Parameter, type Schema, type Serialization, type Style, splitPathKey } from '@toolcharter/runtime';
import { CORRECT_OR_DROP, child, flagAt, flaw, items, members, NOTHING_NEEDED, type Node, textAt } from './node.ts';
import type { Reading } from './reading.ts';
import type { Field } from './types.ts';

/** A field before it has a name. */
export type Unnamed = Omit<Field, 'name'>;

/** A parameter as declared, with its reference followed. */
export interface Declared {
  node: Node;
  place: string;
  name: string;
  description?: string;
}

const STYLES: Record<Parameter['in'], Style[]> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form', 'cookie'],
};
const COLLECTIONS = new Map<unknown, Style>([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);
const TRANSPORT_HEADERS = /^(content-type|content-length|host|connection|transfer-encoding|accept-encoding)$/i;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** The parameters of a path item and then its operation; a later one replaces an earlier one of that place and name. */
export function declaredParameters(holders: Node[], { references, flaws }: Reading): Declared[] {
  const found = new Map<string, Declared>();
  for (const list of holders.map((holder) => child(holder, 'parameters'))) {
    if (list.value && !Array.isArray(list.value))
      flaws.push(flaw('error', list, '"parameters" is not a list.', CORRECT_OR_DROP));
    for (const written of items(list)) {
      const node = references.follow(written, flaws);
      if (!node) continue;
      const place = textAt(node, 'in');
      const name = textAt(node, 'name') || (place === 'body' || place === 'querystring' ? place : undefined);
      // Exports from Postman keep its blank rows.
      if (!name && textAt(node, 'name') === '' && !flagAt(node, 'required'))
        flaws.push(
          flaw('warning', node, 'This optional parameter has an empty name, so it is not an input.', NOTHING_NEEDED),
        );
      else if (!place || !name)
        flaws.push(flaw('error', node, `This parameter has no "${place ? 'name' : 'in'}".`, CORRECT_OR_DROP));
      else {
        const description = textAt(written, 'description') ?? textAt(node, 'description');
        found.set(`${place} ${place === 'header' ? name.toLowerCase() : name}`, { node, place, name, description });
      }
    }
  }
  return [...found.values()];
}

/** How a parameter or a form field is written, from `style` and `explode` or from Swagger's `collectionFormat`. */
export function serializationOf(node: Node, place: Parameter['in'], { swagger, flaws }: Reading): Serialization {
  const usual = STYLES[place][0] as Style;
  if (swagger) {
    const format = textAt(node, 'collectionFormat');
    const explode = usual === 'form' && (format === 'multi' || textAt(node, 'type') !== 'array');
    const item = child(node, 'items');
    const itemStyle = COLLECTIONS.get(textAt(item, 'collectionFormat')) ?? usual;
    return { style: COLLECTIONS.get(format) ?? usual, explode, ...(textAt(item, 'type') === 'array' && { itemStyle }) };
  }
  const written = textAt(node, 'style') ?? usual;
  const style = STYLES[place].find((each) => each === written) ?? usual;
  if (style !== written) {
    flaws.push(
      flaw(
        'warning',
        child(node, 'style'),
        `"${written}" is not a style for the ${place}, so "${style}" is used.`,
        NOTHING_NEEDED,
      ),
    );
  }
  const explode = flagAt(node, 'explode') ?? (written === 'form' || style === 'cookie' || style === 'deepObject');
  return { style, explode, ...(flagAt(node, 'allowReserved') && { allowReserved: true }) };
}

/** A parameter's schema, with its description. Swagger writes the keywords on the parameter itself. */
export function parameterSchema({ node, description }: Declared, holder: Node, reading: Reading): Schema {
  const stated = child(holder, 'schema');
  const schema = reading.pool.read(
    stated.value === undefined && holder === node ? node : stated,
    'input',
    reading.flaws,
  );
  return { ...schema, ...(description && { description }), ...(flagAt(node, 'deprecated') && { deprecated: true }) };
}

function readParameter(declared: Declared, place: Parameter['in'], wireName: string, reading: Reading): Unnamed {
  const { node } = declared;
  const [contentType, media] = members(child(node, 'content'))[0] ?? [];
  const schema = parameterSchema(declared, (media && reading.references.follow(media, reading.flaws)) ?? node, reading);
  const parameter: Parameter = {
    in: place,
    name: wireName,
    ...serializationOf(node, place, reading),
    ...(contentType && { contentType }),
  };
  if (declared.place === 'querystring') parameter.wholeQuery = true;
  // `{+name}` and `{name+}` are how Google and AWS mark a value that spans segments.
  if (wireName !== declared.name) parameter.allowReserved = true;
  if (place === 'path' && Object.keys(schema).every((key) => key === 'description')) {
    schema.type = 'string';
  }
  return { in: place, wireName, required: place === 'path' || flagAt(node, 'required') === true, schema, parameter };
}

function isSent({ node, name }: Declared, { swagger, flaws }: Reading): boolean {
  if (TRANSPORT_HEADERS.test(name) || (!swagger && /^accept$/i.test(name))) return false;
  if (!swagger && /^authorization$/i.test(name)) {
    const message = 'OpenAPI ignores a header parameter named Authorization, so it is not an input.';
    flaws.push(
      flaw(
        'warning',
        node,
        message,
        'If the description has no security scheme for it, add "auth" to the service file.',
      ),
    );
    return false;
  }
  if (HEADER_NAME.test(name)) return true;
  const required = flagAt(node, 'required');
  const message = `"${name}" cannot be the name of a header, so it cannot be sent.`;
  flaws.push(
    flaw(required ? 'error' : 'warning', child(node, 'name'), message, required ? CORRECT_OR_DROP : NOTHING_NEEDED),
  );
  return false;
}

const placeholders = (text: string): string[] => [...text.matchAll(/\{([^{}]+)\}/g)].map((match) => match[1] as string);

/** The fields of the path, the query, the headers and the cookies, in that order. */
export function parameterFields(path: string, declared: Declared[], reading: Reading): Unnamed[] {
  const { flaws, operation, swagger } = reading;
  const [template, query] = splitPathKey(path);
  const inTemplate = placeholders(template);
  const unfilled = new Set([...inTemplate, ...placeholders(query)]);
  const fields: Unnamed[] = [];
  for (const each of declared) {
    const { node, place, name } = each;
    if (place === 'path') {
      const placeholder = [name, `${name}+`, `+${name}`].find((spelling) => unfilled.delete(spelling));
      if (placeholder) fields.push(readParameter(each, place, placeholder, reading));
      else
        flaws.push(
          flaw(
            'warning',
            node,
            `The path parameter "${name}" is not in the path ${path}, so it is not an input.`,
            NOTHING_NEEDED,
          ),
        );
      if (placeholder && !flagAt(node, 'required')) {
        flaws.push(
          flaw(
            'warning',
            node,
            `The path parameter "${name}" is not marked required, and is read as required.`,
            NOTHING_NEEDED,
          ),
        );
      }
    } else if (place === 'query' || place === 'querystring') fields.push(readParameter(each, 'query', name, reading));
    else if (place === 'header' || place === 'cookie') {
      if (place === 'cookie' || isSent(each, reading)) fields.push(readParameter(each, place, name, reading));
    } else if (!swagger || (place !== 'body' && place !== 'formData')) {
      flaws.push(
        flaw(
          'error',
          child(node, 'in'),
          `"${place}" is not a place for a parameter in this version of OpenAPI.`,
          CORRECT_OR_DROP,
        ),
      );
    }
  }
  for (const name of inTemplate) {
    if (unfilled.delete(name))
      flaws.push(flaw('error', operation, `The path parameter "${name}" of ${path} is not declared.`, CORRECT_OR_DROP));
  }
  const isDeclared = (name?: string): boolean =>
    fields.some((field) => field.in === 'query' && field.wireName === name);
  for (const pair of query.split('&')) {
    const name = placeholders(pair).find((each) => unfilled.has(each) && !isDeclared(each));
    if (name && !isDeclared(pair.split('=')[0]))
      flaws.push(
        flaw('warning', operation, `"${name}" in ${path} is not declared, so "${pair}" is not sent.`, NOTHING_NEEDED),
      );
  }
  const order = Object.keys(STYLES);
  return fields.sort((a, b) => order.indexOf(a.in) - order.indexOf(b.in));
}
