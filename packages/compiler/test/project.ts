import { compile, memoryFiles } from '../src/index.ts';

const json = (value) => JSON.stringify(value);
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const text = { type: 'string' };
export const whole = { type: 'integer' };
export const query = (name, schema = text, more = {}) => ({ name, in: 'query', schema, ...more });
export const inPath = (name, schema = text) => ({ name, in: 'path', required: true, schema });
export const body = (schema, type = 'application/json', more = {}) => ({
  required: true,
  content: { [type]: { schema, ...more } },
});
export const reply = (schema, type = 'application/json') => ({ 200: { content: { [type]: { schema } } } });

/** Compiles one operation as the tool `t` of the contract `c` on the service `api`. */
export function compileOne(
  operation,
  {
    path = '/things',
    method = 'post',
    schemas,
    top = {},
    tool = {},
    service = {},
    contract = {},
    entry = {},
    files = {},
  } = {},
) {
  const description = {
    ...(!top.swagger && { openapi: '3.0.3' }),
    paths: { [path]: { [method]: operation } },
    components: { schemas },
    ...top,
  };
  const effect = tool.effect ?? (method === 'get' ? 'read' : 'write');
  const compilation = compile(
    'contracts',
    memoryFiles({
      'contracts/api/openapi.json': json(description),
      'contracts/api/service.yaml': json({ format: 1, service: 'api', openapi: 'openapi.json', ...service }),
      'contracts/api/tools/t.yaml': json({
        format: 1,
        tool: 't',
        allowedBy: ['c'],
        effect,
        http: `${method} ${path}`,
        ...tool,
      }),
      'contracts/c.contract.yaml': json({
        format: 1,
        contract: 'c',
        version: '1.0.0',
        purpose: 'Test.',
        allow: { t: { effect, version: 1, ...entry } },
        ...contract,
      }),
      ...files,
    }),
  );
  const { manifest, findings } = compilation;
  return {
    manifest,
    findings,
    said: findings.map(({ severity, rule }) => `${severity} ${rule}`),
    tool: manifest.contracts.c?.tools.t,
    service: manifest.services.api,
    source: { schema: (key) => manifest.schemas[key] },
  };
}

/** A small shop, as people write it. Tests edit one line of it. */
export const SHOP = {
  'contracts/desk.contract.yaml': `format: 1
contract: desk
version: 1.0.0
purpose: Help with orders.
pin: { shop: north }
allow:
  list_orders: { effect: read, version: 1 }
  add_order: { effect: write, version: 1 }
never: [store/dropOrders]
say:
  TIMEOUT: Too slow.
`,
  'contracts/store/service.yaml': `format: 1
service: store
openapi: openapi.yaml
baseUrl: https://store.example/v1
auth:
  deskKey: { type: bearer }
defaults:
  read: { timeout: 3s, retry: never }
`,
  'contracts/store/tools/list_orders.yaml': `format: 1
tool: list_orders
version: 1.0.0
allowedBy: [desk]
effect: read
http: listOrders
command: orders list
input:
  shop: {}
  status: { from: state, default: open }
output:
  fields: { id: id, note: note }
paging: { style: page, page: page }
`,
  'contracts/store/tools/add_order.yaml': `format: 1
tool: add_order
version: 1.0.0
allowedBy: [desk]
effect: write
http: addOrder
command: orders add
input:
  item: { maxLength: 20, example: tea }
  note: {}
preview: Order {item} at {shop}.
idempotency:
  marker: note
  lookup: { tool: list_orders, with: { status: all }, match: note }
description: |
  Two lines,
  with 茶 in one.
`,
  'contracts/store/openapi.yaml': `openapi: 3.0.3
paths:
  /{shop}/orders:
    parameters:
      - { name: shop, in: path, required: true, schema: { type: string } }
    get:
      operationId: listOrders
      parameters:
        - { name: state, in: query, schema: { type: string, enum: [open, all] } }
        - { name: page, in: query, schema: { type: integer } }
      responses:
        200:
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Order" } }
    post:
      operationId: addOrder
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewOrder" }
    delete:
      operationId: dropOrders
components:
  schemas:
    Order:
      properties: { id: { type: integer }, note: { type: string } }
    NewOrder:
      required: [item]
      properties:
        item: { type: string, maxLength: 40 }
        note: { type: string }
`,
};

/** Compiles the shop with one text replaced in the file whose path ends so. */
export function compileShop(ending = '', before = '', after = '', more = {}) {
  const file = Object.keys(SHOP).find((path) => path.endsWith(ending));
  if (!SHOP[file].includes(before)) throw new Error(`${file} does not hold ${before}`);
  return compile('contracts', memoryFiles({ ...SHOP, [file]: SHOP[file].replace(before, () => after), ...more }));
}

/** Each finding as `rule file:line:column`, with `warning` in front of a warning. */
export const places = ({ findings }) =>
  findings.map(
    ({ severity, rule, file, line, column }) =>
      `${severity === 'warning' ? 'warning ' : ''}${rule} ${file.split('/').at(-1)}:${line}:${column}`,
  );
