import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { catalogOf, createToolbox } from '../../src/index.ts';

/** A folder that is removed when the test ends. */
export function folder() {
  const made = fs.mkdtempSync(path.join(os.tmpdir(), 'toolcharter-'));
  onTestFinished(() => fs.rmSync(made, { recursive: true, force: true }));
  return made;
}

/** Starts a server on loopback, until the test ends, and gives its address. */
export async function listen(server) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A service that records its requests. `answer` returns `{status, headers, body}`, all optional. */
export async function service(answer: (request) => unknown = () => ({})) {
  const requests = [];
  const url = await listen(
    http.createServer(async (incoming, outgoing) => {
      const request = {
        method: incoming.method,
        url: incoming.url,
        headers: incoming.headers,
        body: await text(incoming),
      };
      requests.push(request);
      const { status = 200, headers = {}, body = {} } = (await answer(request)) ?? {};
      outgoing.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    }),
  );
  return { url, requests };
}

/** A compiled tool whose inputs are anything under these names. */
export function tool(name, binding, { inputs = [], effect = 'read', ...more } = {}) {
  return {
    ...{
      name,
      version: '1.0.0',
      service: 'forge',
      summary: name,
      effect,
      destructive: false,
      method: name,
      command: [name],
    },
    inputs: inputs.map((input) => (typeof input === 'string' ? { name: input, flag: input } : input)),
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(inputs.map((input) => [input.name ?? input, {}])),
      required: [],
    },
    ...{
      pins: [],
      output: { schema: {} },
      binding,
      timeoutMs: 20_000,
      retry: { times: 0, on: [] },
      failures: [],
      confirm: false,
    },
    idempotency: effect === 'write' ? { kind: 'none' } : undefined,
    ...more,
  };
}

export const route = (method, path, security = []) => ({ kind: 'http', method, path, parameters: [], security });

/** A contract over the service `forge`. By default it has one tool, `get`, that needs every scheme. */
export function catalog({
  auth = {},
  security = [Object.keys(auth)],
  tools = [tool('get', route('GET', '/thing', security))],
  contract = {},
  ...forge
}) {
  const head = {
    name: 'c',
    version: '1.0.0',
    purpose: '',
    say: {},
    pin: {},
    never: { writes: false, operations: [] },
    ...contract,
  };
  const services = {
    forge: { name: 'forge', baseUrlEnv: 'FORGE_BASE_URL', auth, security, limits: { maxReplyBytes: 1e6 }, ...forge },
  };
  return catalogOf(
    {
      format: 1,
      schemas: {},
      services,
      contracts: { c: { ...head, tools: Object.fromEntries(tools.map((each) => [each.name, each])) } },
    },
    'c',
  );
}

/** A toolbox with its own home, closed when the test ends. `log` is its debug log. */
export function toolbox(given, options = {}) {
  const log = [];
  const made = createToolbox(given, { env: {}, home: folder(), debug: (line) => log.push(line), ...options });
  onTestFinished(() => made.close());
  return { ...made, log };
}

/** A clock that moves when it is told to. */
export function clock() {
  let time = Date.now();
  return { now: () => time, pass: (ms) => (time += ms) };
}

export const BEARER = { token: { type: 'bearer', env: 'FORGE_TOKEN' } };
