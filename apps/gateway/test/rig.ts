import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { compile, memoryFiles } from '@toolcharter/compiler';
import { parseJson, stringifyJson } from '@toolcharter/runtime';
import { onTestFinished } from 'vitest';
import { startGateway } from '../src/index.ts';

const SAY = `say: {TIMEOUT: The bank is slow., FORBIDDEN: Not allowed., NOT_FOUND: No such thing., DOWNSTREAM: The bank is failing., CONFLICT: That clashes.}`;
const spec = (tool, allowedBy, rest) =>
  `format: 1\ntool: ${tool}\nversion: 1.0.0\nallowedBy: [${allowedBy}]\n${rest}\n`;
const posted = (operationId, required, properties) => ({
  operationId,
  requestBody: {
    required: true,
    content: { 'application/json': { schema: { type: 'object', required, properties } } },
  },
  responses: { 201: { description: 'Made.' } },
});

/** A bank whose service removes no duplicates, so that only the gateway can keep a payment from being made twice. */
export const BANK = {
  'contracts/teller.contract.yaml': `format: 1
contract: teller
version: 1.0.0
purpose: Look up payments and make new ones.
allow:
  list_payments: {effect: read, version: 1}
  pay: {effect: write, version: 1}
  add_note: {effect: write, version: 1, confirm: none, because: A note moves no money.}
${SAY}`,
  'contracts/auditor.contract.yaml': `format: 1
contract: auditor
version: 1.0.0
purpose: Look up payments.
allow:
  list_payments: {effect: read, version: 1}
never: [writes]
${SAY}`,
  'contracts/bank/service.yaml': `format: 1
service: bank
openapi: openapi.json
auth:
  token: {type: bearer}
defaults:
  read: {timeout: 10s, retry: never, failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM]}
  write: {timeout: 20s, retry: never, failures: [TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM, CONFLICT]}`,
  'contracts/bank/openapi.json': JSON.stringify({
    openapi: '3.1.0',
    info: { title: 'Bank', version: '1' },
    paths: {
      '/payments': {
        get: { operationId: 'listPayments', responses: { 200: { description: 'All payments.' } } },
        post: posted('pay', ['to', 'amount'], {
          to: { type: 'string' },
          amount: { type: 'integer' },
          memo: { type: 'string' },
        }),
      },
      '/notes': { post: posted('addNote', ['text'], { text: { type: 'string' } }) },
    },
  }),
  'contracts/bank/tools/list_payments.yaml': spec(
    'list_payments',
    'teller, auditor',
    'summary: List the payments.\neffect: read\nhttp: listPayments',
  ),
  'contracts/bank/tools/pay.yaml': spec(
    'pay',
    'teller',
    'summary: Pay someone.\neffect: write\nhttp: pay\nidempotency: none\npreview: Pay {amount} euros to {to}.',
  ),
  'contracts/bank/tools/add_note.yaml': spec(
    'add_note',
    'teller',
    'summary: Add a note.\neffect: write\nhttp: addNote\nidempotency: none',
  ),
};

export const manifestOf = (files = BANK) => compile('contracts', memoryFiles(files)).manifest;
export const newSecret = () => randomBytes(32).toString('hex');

/** A folder that is removed when the test ends. */
export function newFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'toolcharter-gateway-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Serves a handler on loopback until the test ends, and returns its address. */
export async function listen(handler) {
  const server = http.createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** The bank's service. `beforeReply` runs after a write has taken effect. */
export async function startBank() {
  const bank = { payments: [], notes: [], beforeReply: async () => {}, env: {} };
  const url = await listen(async (request, response) => {
    if (request.headers.authorization !== 'Bearer vault-key') return response.writeHead(401).end();
    const list = request.url === '/notes' ? bank.notes : bank.payments;
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const made = request.method === 'POST' && { id: list.length + 1, ...parseJson(body) };
    if (made) list.push(made);
    await bank.beforeReply(response);
    response.setHeader('content-type', 'application/json').end(stringifyJson(made || list));
  });
  bank.env = { BANK_BASE_URL: url, BANK_TOKEN: 'vault-key' };
  return bank;
}

/** Requests to a gateway with one token. It uses `node:http`, which lets a test set any header. */
export function clientOf(url, token) {
  async function send(method, route, body, headers) {
    const request = http.request(url + route, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    request.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : body && stringifyJson(body));
    const [response] = await once(request, 'response');
    const said = await text(response);
    const isJson = response.headers['content-type']?.startsWith('application/json');
    return { status: response.statusCode, headers: response.headers, text: said, ...(isJson && parseJson(said)) };
  }
  return {
    token,
    get: (route, headers) => send('GET', route, undefined, headers),
    post: (route, body, headers) => send('POST', route, body, headers),
    call: (tool, input = {}, headers = {}) => send('POST', `/v1/tools/${tool}`, input, headers),
    decide: (id, decision = 'approve') => send('POST', `/v1/approvals/${id}`, { decision }),
  };
}

/** A gateway in this process, in front of a bank, with an agent and an approver. */
export async function startRig({ bank: given, ...more } = {}) {
  const bank = given ?? (await startBank());
  const logged = [];
  const options = {
    manifest: manifestOf(),
    secret: newSecret(),
    env: bank.env,
    home: newFolder(),
    log: (line) => logged.push(line),
    ...more,
  };
  const gateway = await startGateway(options);
  onTestFinished(() => gateway.close());
  const as = async (grant) => clientOf(gateway.url, await gateway.token(grant));
  const agent = await as({ contract: 'teller', caller: 'payroll-bot' });
  return { gateway, options, bank, logged, as, agent, approver: await as({ approver: 'on-call' }) };
}
