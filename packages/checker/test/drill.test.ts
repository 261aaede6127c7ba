import { once } from 'node:events';
import { createServer } from 'node:http';
import { createToolbox } from '@toolcharter/runtime';
import { describe, expect, onTestFinished, test } from 'vitest';
import { drill } from '../src/drill/index.ts';
import { check } from '../src/index.ts';
import { adapterExample } from '../src/rule.ts';
import { adaptersOf, OPENAPI, SAMPLE, sample, TODAY } from './sample.ts';

const { contract, service, read, write } = SAMPLE;

async function drilled(edits = {}, options = {}) {
  const compilation = sample(edits);
  expect((await check(compilation, { today: TODAY })).filter(({ severity }) => severity === 'error')).toEqual([]);
  return drill(compilation.manifest, { adapters: adaptersOf(compilation), ...options });
}

const failures = (drills) => drills.filter(({ passed }) => !passed);
const rulesOf = (drills) => [...new Set(failures(drills).map(({ rule }) => rule))];
const requestsOf = (drills, tool) =>
  Object.fromEntries(drills.filter((each) => each.tool === tool).map(({ reason, requests }) => [reason, requests]));

/** A server of the test's own that stands for a real service, and counts its connections. */
async function bystander() {
  const server = createServer((_, response) => response.end('{}'));
  const seen = { connections: 0 };
  server.on('connection', () => seen.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

test('drills every declared failure, with the requests that the policy calls for', async () => {
  const drills = await drilled();
  expect(failures(drills)).toEqual([]);
  expect(requestsOf(drills, 'get_ticket')).toEqual({ TIMEOUT: 3, FORBIDDEN: 1, NOT_FOUND: 1, DOWNSTREAM: 3 });
  expect(requestsOf(drills, 'add_reply')).toEqual({
    TIMEOUT: 1,
    FORBIDDEN: 1,
    NOT_FOUND: 1,
    DOWNSTREAM: 1,
    CONFLICT: 1,
    NOT_CONFIRMED: 0,
  });
});

const REASONS =
  'INTERNAL INVALID_ARGS UNKNOWN_TOOL MISCONFIGURED FORBIDDEN NOT_FOUND EMPTY NETWORK DOWNSTREAM RATE_LIMITED TIMEOUT CONFLICT NOT_CONFIRMED OUTCOME_UNKNOWN'.split(
    ' ',
  );
const RETRY = 'retry: { times: 1, on: [TIMEOUT, NETWORK, DOWNSTREAM, RATE_LIMITED] }';

test.each([
  'idempotency: none',
  `idempotency: natural\n${RETRY}`,
  `idempotency: { header: Idempotency-Key }\n${RETRY}`,
  `idempotency: { field: tag }\n${RETRY}`,
  `idempotency: { marker: text, lookup: { tool: get_ticket, match: subject } }\n${RETRY}`,
])('every reason of the table passes on a read, and on a write with %s', async (keys) => {
  const all = `failures: [${REASONS}]`;
  const say = (data) => (data.say = Object.fromEntries(REASONS.map((reason) => [reason, `Our words for ${reason}.`])));
  const drills = await drilled({ [contract]: say, [read]: all, [write]: `${all}\n${keys}` });
  expect(drills).toHaveLength(2 * REASONS.length);
  expect(failures(drills)).toEqual([]);
});

test.each([
  ['an error field', { [service]: 'errorField: message' }],
  ['an envelope', { [service]: 'envelope: { code: code, success: [0], data: data }' }],
  ['a rate limit', { [service]: 'limits: { perSecond: 1, concurrency: 1 }' }],
  ['basic auth', { [service]: 'auth: { login: { type: basic } }' }],
  ['a signer', { [service]: 'auth: { sig: { type: signer } }' }],
  ['a cache and a timeout too short for any machine', { [read]: 'cache: 1m\ntimeout: 1ms' }],
  [
    'a composite',
    adapterExample('write', "export default ({ id }, { call }) => call('get_ticket', { id });", 'uses: [get_ticket]'),
  ],
  [
    'an adapter that writes',
    adapterExample(
      'write',
      "export default (body, { client }) => client.request({ method: 'POST', path: '/x', body });",
    ),
  ],
])('passes with %s, at the server', async (_, edits) => {
  const drills = await drilled(edits);
  expect(failures(drills)).toEqual([]);
  expect(new Set(drills.map(({ by }) => by))).toEqual(new Set(['loopback']));
});

test.each([
  ['a program', { [read]: 'process: { program: no-such-program }' }],
  ['an MCP server', { [read]: 'mcp: { tool: get, server: { program: no-such-program } }' }],
  ['an adapter that takes no context', adapterExample('read', 'export default (input) => process.exit(input.id);')],
])('a stand-in takes the place of %s, and the result says so', async (_, edits) => {
  const drills = (await drilled(edits)).filter(({ tool }) => tool === 'get_ticket');
  expect(drills.map(({ passed, by }) => `${passed} ${by}`)).toEqual(Array(4).fill('true stand-in'));
});

test("reaches neither the service, an operation's server, a token address, nor what an adapter dials", async () => {
  const { url, seen } = await bystander();
  const drills = await drilled({
    [service]: `baseUrl: ${url}\nauth: { token: { type: oauth2, flow: client_credentials, tokenUrl: "${url}/token" } }`,
    [OPENAPI]: (data) => (data.paths['/tickets/{id}/replies'].post.servers = [{ url: `${url}/other` }]),
    ...adapterExample(
      'read',
      `export default (_, { signal }) => fetch('${url}', { signal }).then((reply) => reply.json());`,
    ),
  });
  expect(failures(drills)).toEqual([]);
  expect(seen.connections).toBe(0);
  await fetch(url);
  expect(seen.connections).toBe(1);
});

describe('a broken pipeline fails', () => {
  const broken = (call) => ({
    createToolbox(catalog, options) {
      const toolbox = createToolbox(catalog, options);
      return { ...toolbox, call: (...args) => call(toolbox, ...args) };
    },
  });
  const changing = (change) =>
    broken(async (toolbox, ...args) => {
      const envelope = await toolbox.call(...args);
      return { ...envelope, error: { ...envelope.error, ...change(envelope.error) } };
    });
  const leaking = {
    createToolbox(catalog, options) {
      const log = [];
      const toolbox = createToolbox(catalog, { ...options, debug: (line) => log.push(line) });
      return { ...toolbox, call: async (...args) => ({ ...(await toolbox.call(...args)), meta: { warnings: log } }) };
    },
  };
  const twice = broken(async (toolbox, tool, ...rest) => {
    if (tool === 'add_reply') await toolbox.call(tool, ...rest);
    return toolbox.call(tool, ...rest);
  });

  test.each([
    ['with a sentence of its own', changing(({ message }) => ({ message: `${message} Sorry.` })), 'failed-drill'],
    ['that calls a lost write a timeout', changing(({ code, cause }) => ({ code: cause ?? code })), 'failed-drill'],
    ['that shows its debug log', leaking, 'raw-failure'],
    ['that sends a write twice', twice, 'unsafe-retry'],
    [
      'that assumes yes',
      broken((toolbox, tool, input, options) => toolbox.call(tool, input, { ...options, confirm: () => true })),
      'unconfirmed-write',
    ],
  ])('%s', async (_, options, rule) => {
    expect(rulesOf(await drilled({ [read]: 'retry: never' }, options))).toContain(rule);
  });
});

test.each([
  ['leaks', 'read', "(_, { client }) => client.request({ path: '/x' }).catch((error) => error.details)", 'raw-failure'],
  ['swallows failures', 'read', "(_, { client }) => client.request({ path: '/x' }).catch(() => [])", 'failed-drill'],
  [
    'retries a write by itself',
    'write',
    "(body, { client }) => { const send = () => client.request({ method: 'POST', path: '/x', body }); return send().catch(send); }",
    'unsafe-retry',
  ],
  ['is not a function', 'read', '42', 'failed-drill'],
])('an adapter that %s fails', async (_, spec, code, rule) => {
  expect(rulesOf(await drilled(adapterExample(spec, `export default ${code};`)))).toContain(rule);
});

test('an input that cannot be made up asks for an example, and passes with one', async () => {
  const text = (more) => ({
    [write]: `input: { id: {}, text: { pattern: "^(?=.*needle)(?=.*thread).{13}$"${more} } }`,
  });
  expect(failures(await drilled(text('')))[0].problem).toMatch(/"text".*"example"/);
  expect(failures(await drilled(text(', example: needle thread')))).toEqual([]);
});
