// A contract with every kind of input and reply, and a service that records what it is sent.
import http from 'node:http';
import { stringify } from 'yaml';

export const TOKEN = 'depot-secret-token';
export const LABEL = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
export const REPORT = '报告 line\n'.repeat(300_000);
export const PARCELS = [
  { id: 1, name: '上海的包裹', weight: -5, owner: { login: 'ada' } },
  { id: 2, name: '=SUM(A1)', weight: 2, owner: { login: 'bo' } },
  { id: 3, name: 'red \u001b[31m\nline', weight: 3, owner: { login: 'cy' } },
  { id: 4, name: 'no', weight: 4, owner: { login: 'di' } },
  { id: 5, name: 'a, "b"', weight: 5, owner: { login: 'ed' } },
];

const string = { type: 'string' };
const integer = { type: 'integer' };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const json = (schema) => ({ content: { 'application/json': { schema } } });
const replies = (schema) => ({ 200: { description: 'Done', ...json(schema) } });
const query = (name, schema) => ({ name, in: 'query', schema });
const id = { name: 'id', in: 'path', required: true, schema: { type: 'integer', format: 'int64' } };
const parcel = object({ id: integer, name: string, weight: { type: 'number' }, owner: object({ login: string }) });
const file = { type: 'string', format: 'binary' };

const newParcel = object(
  {
    name: { type: 'string', maxLength: 40, description: 'What <b>it</b> is | called.' },
    weight: { type: 'number', minimum: -10, maximum: 50 },
    serial: { type: 'integer', format: 'int64' },
    fragile: { type: 'boolean' },
    note: { type: ['string', 'null'] },
    ref: { oneOf: [string, integer] },
    speed: { type: 'string', enum: ['slow', 'same day'] },
    tags: { type: 'array', items: string },
    sizes: { type: 'array', items: integer },
    address: object({ city: string, postCode: string, floor: integer }),
    lines: { type: 'array', items: object({ sku: string, count: integer }) },
    labels: { type: 'object', additionalProperties: string },
    format: string,
    trace: string,
    line_1: string,
    constructor: string,
  },
  { required: ['name'] },
);

const paths = {
  '/parcels': {
    get: {
      operationId: 'listParcels',
      parameters: [query('page', integer), query('limit', integer), query('sortBy', { type: 'string', default: 'id' })],
      responses: replies({ type: 'array', items: parcel }),
    },
    post: {
      operationId: 'createParcel',
      requestBody: { required: true, ...json(newParcel) },
      responses: replies(parcel),
    },
  },
  '/parcels/{id}': { get: { operationId: 'getParcel', parameters: [id], responses: replies(parcel) } },
  '/parcels/{id}/label': {
    get: {
      operationId: 'getLabel',
      parameters: [id],
      responses: { 200: { description: 'An image', content: { 'image/png': { schema: file } } } },
    },
    put: {
      operationId: 'putLabel',
      parameters: [id],
      requestBody: {
        required: true,
        content: { 'multipart/form-data': { schema: object({ file, caption: string }) } },
      },
      responses: replies(parcel),
    },
  },
  '/report': {
    get: {
      operationId: 'getReport',
      responses: { 200: { description: 'Text', content: { 'text/plain': { schema: string } } } },
    },
  },
};

const TOOLS = {
  list_parcels: {
    http: 'listParcels',
    command: 'parcels list',
    output: { maxItems: 2 },
    paging: { style: 'page', page: 'page', size: 'limit' },
  },
  skim_parcels: {
    http: 'listParcels',
    command: 'report skim',
    output: { maxBytes: 60 },
    paging: { style: 'page', page: 'page', size: 'limit', pageSize: 5 },
  },
  get_parcel: { http: 'getParcel', command: 'parcels get' },
  peek_parcel: {
    http: 'getParcel',
    command: 'parcels peek',
    output: { fields: { id: 'id', name: 'name' } },
    deprecated: { sunset: '2999-01-01', replacement: 'get_parcel' },
  },
  create_parcel: { http: 'createParcel', command: 'parcels create', effect: 'write', idempotency: 'none' },
  get_label: { http: 'getLabel', command: 'labels get' },
  put_label: { http: 'putLabel', command: 'labels put', effect: 'write', idempotency: 'natural' },
  get_report: { http: 'getReport', command: 'report whole' },
  read_report: { http: 'getReport', command: 'report read', output: { text: 'text', maxBytes: 1_000_000 } },
  weigh: {
    adapter: 'packages/sdk/adapters/weigh.ts',
    command: 'weigh',
    input: { id: { type: 'integer' } },
    output: { schema: object({ grams: { type: 'number' } }) },
  },
};

const failures = ['TIMEOUT', 'FORBIDDEN', 'NOT_FOUND', 'DOWNSTREAM'];
const yaml = (value) => stringify({ format: 1, ...value }, { aliasDuplicateObjects: false });

/** The files of a repository whose one contract is `depot`. */
export const DEPOT = {
  'packages/sdk/adapters/weigh.ts': `export default async ({ id }: { id: number }, { client }) =>
    ({ grams: (await client.request({ path: '/parcels/{id}', params: { id } })).weight * 1000 });`,
  'contracts/depot.contract.yaml': yaml({
    contract: 'depot',
    version: '1.2.0',
    purpose: 'Track parcels: send them --- and "find" them.',
    allow: Object.fromEntries(
      Object.entries(TOOLS).map(([name, { effect = 'read' }]) => [name, { effect, version: 1 }]),
    ),
    say: Object.fromEntries(
      [...failures, 'CONFLICT'].map((reason) => [reason, `The depot says ${reason.toLowerCase()}.`]),
    ),
  }),
  'contracts/post/openapi.json': JSON.stringify({ openapi: '3.1.0', info: { title: 'Post', version: '1' }, paths }),
  'contracts/post/service.yaml': yaml({
    service: 'post',
    openapi: 'openapi.json',
    auth: { token: { type: 'bearer' } },
    defaults: {
      read: { timeout: '20s', retry: 'never', failures },
      write: { timeout: '30s', retry: 'never', failures: [...failures, 'CONFLICT'] },
    },
  }),
  ...Object.fromEntries(
    Object.entries(TOOLS).map(([tool, spec]) => [
      `contracts/post/tools/${tool}.yaml`,
      yaml({
        tool,
        version: '1.0.0',
        allowedBy: ['depot'],
        summary: `Run ${tool.replace('_', ' ')}.`,
        effect: 'read',
        ...spec,
      }),
    ]),
  ),
};

function answer({ method, url }, body) {
  const { pathname, searchParams } = new URL(url, 'http://depot');
  if (pathname === '/report') return [200, 'text/plain; charset=utf-8', REPORT];
  if (pathname.endsWith('/label') && method === 'GET') return [200, 'image/png', LABEL];
  if (pathname.endsWith('/408') || body.includes('"hang"')) return undefined;
  if (method !== 'GET') return [200, 'application/json', '{"id":9007199254740993}'];
  const [page, limit] = ['page', 'limit'].map((name) => Number(searchParams.get(name) ?? 1));
  if (searchParams.get('sortBy') === 'broken' && page > 2) return [500, 'text/plain', 'upstream text'];
  const found =
    pathname === '/parcels'
      ? PARCELS.slice((page - 1) * limit, page * limit)
      : PARCELS[Number(pathname.split('/')[2]) - 1];
  return [found ? 200 : 404, 'application/json', JSON.stringify(found ?? {})];
}

/** Starts the service. It never answers for parcel 408, or for a parcel named "hang". */
export async function startDepot() {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());
    requests.push({
      method: request.method,
      url: request.url,
      headers: request.headers,
      bytes,
      body: bytes.toString(),
    });
    const [status, type, content] = answer(request, bytes) ?? [];
    if (status) response.writeHead(status, { 'content-type': type }).end(content);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url, requests, env: { POST_BASE_URL: url, POST_TOKEN: TOKEN }, close };
}
