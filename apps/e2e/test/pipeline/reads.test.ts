import { gzipSync } from 'node:zlib';
import { batch } from '@toolcharter/runtime';
import { expect, test } from 'vitest';
import { rig, SECRET, serve } from './rig.ts';

const RETRY = { times: 3, on: ['DOWNSTREAM', 'RATE_LIMITED'] };

test('retries back off with jitter, and obey Retry-After', async () => {
  const waits = [];
  let count = 0;
  const refuse = (_, response) => response.writeHead(503, ++count === 3 ? { 'retry-after': '7' } : {}).end();
  const { toolbox, audited } = await rig({ read: { retry: RETRY } }, refuse, {
    sleep: async (ms) => void waits.push(ms),
  });
  expect((await toolbox.call('read')).error.code).toBe('DOWNSTREAM');
  const between = (low, high) => expect.toSatisfy((ms) => ms >= low && ms <= high && !Number.isInteger(ms));
  expect(waits).toEqual([between(100, 200), between(200, 400), between(7000, 7400)]);
  expect(audited).toMatchObject([{ outcome: 'DOWNSTREAM', attempts: 4 }]);
});

test.for([
  [{ 'retry-after': 'Fri, 25 Dec 2026 12:01:00 GMT' }, 60],
  [{ 'retry-after': 'Fri Dec 25 12:01:00 2026' }, 60],
  [{ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Date.parse('2026-12-25T12:02:00Z') / 1000) }, 120],
  [{ ratelimit: '"p";r=0;t=30' }, 30],
])('a 403 with %j says how long to wait', async ([headers, seconds]) => {
  const { toolbox } = await rig({ read: {} }, (_, response) => response.writeHead(403, headers).end(), {
    now: () => Date.parse('2026-12-25T12:00:00Z'),
  });
  expect((await toolbox.call('read')).error).toMatchObject({ code: 'RATE_LIMITED', retry_after_seconds: seconds });
});

test('calls reuse one connection, and cancelling one ends it without a retry', async () => {
  const controller = new AbortController();
  const { toolbox, requests } = await rig({ read: { retry: { times: 3, on: ['TIMEOUT'] } } }, ({ query }) =>
    query.q ? controller.abort() : [1],
  );
  await toolbox.call('read');
  await toolbox.call('read');
  expect((await toolbox.call('read', { q: 'stall' }, { signal: controller.signal })).error.code).toBe('TIMEOUT');
  expect(requests.map(({ port }) => port)).toEqual(Array(3).fill(requests[0].port));
});

test('a credential follows a redirect within its origin and no further', async () => {
  const other = await serve(() => ['there']);
  const { toolbox, requests } = await rig({ read: {} }, ({ url }, response) =>
    response.writeHead(302, { location: url.pathname === '/items' ? '/moved' : other.url }).end(),
  );
  expect((await toolbox.call('read')).data).toEqual(['there']);
  expect([...requests, ...other.requests].map(({ headers }) => headers['x-key'])).toEqual([SECRET, SECRET, undefined]);
});

test('a reply that echoes the credential has it masked', async () => {
  const { toolbox } = await rig({ read: {} }, ({ headers }) => ({ seen: headers['x-key'] }));
  expect((await toolbox.call('read')).data).toEqual({ seen: '***' });
});

test.for([
  ['streamed', (response) => response.write('x'.repeat(5000))],
  ['compressed', (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync('x'.repeat(100_000)))],
])('a %s reply past the size limit is refused', async ([, reply]) => {
  const { toolbox } = await rig({ read: {} }, (_, response) => void reply(response), {
    service: { limits: { maxReplyBytes: 2048 } },
  });
  expect((await toolbox.call('read')).error).toMatchObject({
    code: 'DOWNSTREAM',
    hint: expect.stringContaining('2048'),
  });
});

test("a service's own codes become data and reasons", async () => {
  const service = { envelope: { code: 'code', success: [0], data: 'data', codes: { 44: 'NOT_FOUND' } } };
  const { toolbox } = await rig({ read: {} }, ({ query }) => ({ code: Number(query.q), data: [1] }), { service });
  const results = await batch(
    toolbox,
    ['0', '44', '9'].map((q) => ({ tool: 'read', input: { q } })),
  );
  expect(results.map((result) => result.data ?? result.error.code)).toEqual([[1], 'NOT_FOUND', 'DOWNSTREAM']);
});

test('the cache is keyed by input and credential, expires, and is dropped by a write', async () => {
  let now = Date.now();
  let count = 0;
  const { toolbox, open } = await rig({ read: { cache: '1m' }, add: { idempotency: 'none' } }, () => [++count], {
    now: () => now,
  });
  const read = async (from, q) => (await from.call('read', { q })).data[0];
  expect([await read(toolbox, 'a'), await read(open(), 'a'), await read(toolbox, 'b')]).toEqual([1, 1, 2]);
  expect(await read(open({ secrets: { api: { key: 'another' } } }), 'a')).toBe(3);
  now += 61_000;
  expect(await read(toolbox, 'a')).toBe(4);
  await toolbox.call('add', { text: 'x' });
  expect(await read(toolbox, 'a')).toBe(6);
});

test('a fallback answers when the service is failing, and says so', async () => {
  const tools = { read: { fallback: 'spare' }, spare: { pin: { page: 9 } } };
  const { toolbox } = await rig(tools, ({ query }, response) =>
    query.page ? [query.q] : response.writeHead(Number(query.q)).end(),
  );
  expect(await toolbox.call('read', { q: '503' })).toMatchObject({
    data: ['503'],
    meta: { tool: 'read', fallback: 'spare' },
  });
  expect((await toolbox.call('read', { q: '404' })).error.code).toBe('NOT_FOUND');
});

test.for([
  ['a batch', {}, 3],
  ['a service', { limits: { concurrency: 3 } }, 12],
])('%s holds concurrency to its limit', async ([, service, concurrency]) => {
  const held = [];
  let most = 0;
  const hold = ({ query }) =>
    new Promise((resolve) => {
      most = Math.max(
        most,
        held.push(() => resolve([query.q])),
      );
      if (held.length === 3) setTimeout(() => held.splice(0).map((release) => release()), 20);
    });
  const { toolbox } = await rig({ read: {} }, hold, { service });
  const inputs = Array.from({ length: 12 }, (_, index) => String(index));
  const results = await batch(
    toolbox,
    inputs.map((q) => ({ tool: 'read', input: { q } })),
    { concurrency },
  );
  expect([most, results.flatMap(({ data }) => data)]).toEqual([3, inputs]);
});

test("a service's rate spaces its requests", async () => {
  const waits = [];
  const { toolbox } = await rig({ read: {} }, () => [1], {
    service: { limits: { perSecond: 4 } },
    now: () => 1000,
    sleep: async (ms) => void waits.push(ms),
  });
  await batch(toolbox, Array(4).fill({ tool: 'read' }));
  expect(waits).toEqual([250, 500, 750]);
});

test('a deprecated tool warns, and past its sunset is refused', async () => {
  const { open } = await rig({ old: { deprecated: { sunset: '2030-01-31', replacement: 'read' } }, read: {} }, () => [
    1,
  ]);
  const on = (time) => open({ now: () => Date.parse(time) }).call('old');
  expect((await on('2030-01-31T23:59:00Z')).meta.warnings).toEqual([expect.stringContaining('Use read')]);
  expect((await on('2030-02-01T00:00:00Z')).error.code).toBe('UNKNOWN_TOOL');
});

test('names are exact, and every ending is audited', async () => {
  const { toolbox, audited } = await rig({ read: {} }, () => [1]);
  for (const name of ['Read', 'constructor', '__proto__'])
    expect((await toolbox.call(name)).error.code).toBe('UNKNOWN_TOOL');
  await toolbox.call('read', []);
  expect(audited.map(({ outcome }) => outcome)).toEqual([
    'UNKNOWN_TOOL',
    'UNKNOWN_TOOL',
    'UNKNOWN_TOOL',
    'INVALID_ARGS',
  ]);
});

test('two signers never share a cached result', async () => {
  const { open } = await rig({ read: { cache: '1m' } }, ({ headers }) => [headers['x-tenant']], {
    service: { auth: { key: { type: 'signer' } } },
  });
  for (const tenant of ['a', 'b'])
    expect((await open({ signers: { api: () => ({ 'x-tenant': tenant }) } }).call('read')).data).toEqual([tenant]);
});
