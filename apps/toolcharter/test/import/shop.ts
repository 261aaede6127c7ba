import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { folderWith, toolcharter } from '../toolcharter.ts';

const id = { in: 'path', name: 'id', required: true, schema: { type: 'string' } };
const query = (name) => ({ in: 'query', name, schema: { type: 'integer' } });
const pet = { $ref: '#/components/schemas/Pet' };
const json = (schema) => ({ content: { 'application/json': { schema } } });

/** A small description, new each time so that a test can change it. */
export const shop = () => ({
  openapi: '3.0.3',
  info: { title: 'Pet shop', version: '1' },
  servers: [{ url: 'http://127.0.0.1:1/v1' }],
  security: [{ apiKey: [] }],
  paths: {
    '/pets': {
      get: {
        operationId: 'listPets',
        tags: ['pets'],
        summary: 'List pets',
        parameters: [query('page'), query('limit')],
        responses: { 200: json({ type: 'array', items: pet }) },
      },
      post: {
        operationId: 'createPet',
        tags: ['pets'],
        description: '<p>Adds a <b>pet</b> to the shop. It is then for sale.</p>',
        parameters: [{ in: 'header', name: 'Idempotency-Key', schema: { type: 'string' } }],
        requestBody: json(pet),
        responses: { 201: json(pet) },
      },
    },
    '/pets/{id}': { parameters: [id], delete: { operationId: 'deletePet', tags: ['pets'], responses: { 204: {} } } },
    '/orders': { get: { operationId: 'listOrders', tags: ['Store'], responses: { 200: json({ type: 'array' }) } } },
  },
  components: {
    schemas: { Pet: { type: 'object', properties: { name: { type: 'string' } } } },
    securitySchemes: { apiKey: { type: 'apiKey', in: 'header', name: 'X-Key' } },
  },
});

/** A folder that holds the description as `shop.json`, and ways to work in it. */
export function workspace(description = shop(), files = {}) {
  const cwd = folderWith({ 'shop.json': JSON.stringify(description, null, 2), ...files });
  const run = (...argv) => toolcharter(argv, { cwd });
  const read = (file) => fs.readFileSync(path.join(cwd, file), 'utf8');
  return {
    cwd,
    run,
    read,
    write: (file, text) =>
      fs.writeFileSync(path.join(cwd, file), typeof text === 'string' ? text : JSON.stringify(text)),
    allow: (allow, contract = 'clerk', ...more) =>
      run('import', 'shop.json', '--service', 'shop', '--contract', contract, '--allow', allow, ...more),
    allowed: (contract = 'clerk') => Object.keys(parse(read(`contracts/${contract}.contract.yaml`)).allow),
    errors: async () =>
      JSON.parse((await run('check', '--format', 'json')).stdout).findings.filter(
        ({ severity }) => severity === 'error',
      ),
    /** Everything under `contracts/`: a file's text, or null for a folder. */
    snapshot() {
      const names = fs.existsSync(path.join(cwd, 'contracts'))
        ? fs.readdirSync(path.join(cwd, 'contracts'), { recursive: true })
        : [];
      const isFile = (name) => fs.statSync(path.join(cwd, 'contracts', name)).isFile();
      return Object.fromEntries(names.sort().map((name) => [name, isFile(name) ? read(`contracts/${name}`) : null]));
    },
  };
}
