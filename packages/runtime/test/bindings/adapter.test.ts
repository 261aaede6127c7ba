import { describe, expect, test } from 'vitest';
import { reply, runAdapter, stepFails } from '../../src/testing/index.ts';
import { BEARER, catalog, route, service, tool, toolbox } from '../auth/rig.ts';

const adapter = (uses = []) => ({ kind: 'adapter', export: 'default', digest: '', uses });
const pinned = (name, place, wireName, value) => ({ name, in: place, wireName, value });

async function withAdapter(run, spec = {}, contract = {}, answer = undefined) {
  const { url, requests } = await service(answer);
  const tools = [
    tool('it', adapter(['list', 'create']), spec),
    tool('list', route('GET', '/repos/{org}/issues'), {
      pins: [pinned('owner', 'path', 'org', 'acme'), pinned('state', 'query', 'state', 'open')],
    }),
    tool('create', route('POST', '/things'), {
      effect: 'write',
      confirm: true,
      inputs: [{ name: 'title', in: 'body', wireName: 'title' }],
    }),
    tool('other', route('GET', '/other')),
  ];
  const box = toolbox(catalog({ baseUrl: `${url}/api`, auth: BEARER, tools, contract }), {
    env: { FORGE_TOKEN: 'hush' },
    adapters: { it: async () => run },
  });
  return { box, requests };
}

describe("an adapter's client", () => {
  const never = {
    writes: false,
    operations: [
      { service: 'forge', method: 'DELETE', path: '/things/{id}' },
      { service: 'forge', method: 'GET', path: '/admin/keys.{type}' },
    ],
  };
  const contract = { pin: { owner: 'acme', state: 'open' }, never };

  async function ask(request, spec = { effect: 'write' }) {
    const { box, requests } = await withAdapter((_, { client }) => client.request(request), spec, contract);
    return { ...(await box.call('it')), requests };
  }

  test('is authenticated, encodes values, and sends the pins', async () => {
    const { requests } = await ask({ path: '/repos/{owner}/issues', query: { q: 'a&b', tag: ['x', 'y'] } });
    expect(requests).toMatchObject([
      { url: '/api/repos/acme/issues?q=a%26b&tag=x&tag=y&state=open', headers: { authorization: 'Bearer hush' } },
    ]);
    const posted = await ask({ method: 'post', path: '/things/{id}', params: { id: 'a/b?c' }, body: { n: 2n ** 60n } });
    expect(posted.requests).toMatchObject([
      { method: 'POST', url: '/api/things/a%2Fb%3Fc', body: '{"n":1152921504606846976}' },
    ]);
    const form = await ask({
      method: 'POST',
      path: '/f',
      headers: { 'Content-Type': 'application/x-www-form-urlencoded' },
      body: { a: '&' },
    });
    expect(form.requests[0].body).toBe('a=%26');
  });

  test.each([
    { method: 'DELETE', path: '/things/1' },
    { method: 'delete', path: '/Things//1/' },
    { method: 'DELETE', path: '/%74hings;v=1/1' },
    { method: 'DELETE', path: '/things%2F1' },
    { method: 'DELETE', path: '/x/../things/1' },
    { method: 'POST', path: '/things/1', headers: { 'X-HTTP-Method-Override': 'DELETE' } },
    { method: 'POST', path: '/things/1?_method=DELETE' },
    { method: 'HEAD', path: '/admin/keys.json' },
    { path: '/%2e%2e/outside' },
    { path: 'http://127.0.0.1:1/things' },
    { path: '//127.0.0.1:1/things' },
    { path: '/repos/rival/pulls' },
    { path: '/repos/{who}/issues', params: { who: 'rival' } },
    { path: '/repos/{owner}/issues', params: { owner: 'rival' } },
    { path: '/search', query: { state: 'closed' } },
    { path: '/search', query: { state: ['open', 'closed'] } },
    { path: '/search?org=rival' },
    { method: 'POST', path: '/things', body: { owner: 'rival' } },
    { method: 'POST', path: '/things', body: [{ owner: 'rival' }] },
  ])('refuses %j', async (request) => {
    expect(await ask(request)).toMatchObject({
      error: { code: 'FORBIDDEN', hint: expect.stringContaining('may not') },
      requests: [],
    });
  });

  test('a read only reads, unless the contract says why it may POST', async () => {
    expect(await ask({ method: 'POST', path: '/search' }, {})).toMatchObject({
      error: { code: 'FORBIDDEN' },
      requests: [],
    });
    expect((await ask({ method: 'POST', path: '/search' }, { because: 'A search.' })).ok).toBe(true);
    expect((await ask({ method: 'PUT', path: '/search' }, { because: 'A search.' })).ok).toBe(false);
  });
});

describe("an adapter's ending", () => {
  test('one that ignores the signal times out, and can send nothing afterwards', async () => {
    let context;
    const { box, requests } = await withAdapter((_, given) => new Promise(() => (context = given)), { timeoutMs: 300 });
    expect((await box.call('it')).error.code).toBe('TIMEOUT');
    await expect(context.client.request({ path: '/late' })).rejects.toMatchObject({ reason: 'TIMEOUT' });
    expect([context.signal.aborted, requests]).toEqual([true, []]);
  });

  test('one that throws is INTERNAL, its text stays in the log, and its key is not used again', async () => {
    let runs = 0;
    const { box } = await withAdapter(() => Promise.reject(new Error(`private ${runs++}`)), { effect: 'write' });
    const result = await box.call('it', { idempotency_key: 'k' });
    expect([result.error.code, JSON.stringify(result).includes('private'), box.log.join().includes('private')]).toEqual(
      ['INTERNAL', false, true],
    );
    expect([(await box.call('it', { idempotency_key: 'k' })).error.code, runs]).toEqual(['OUTCOME_UNKNOWN', 1]);
  });

  test('a refusal after a write of its own does not free the key', async () => {
    const run = async (_, { client, fail }) =>
      (await client.request({ method: 'POST', path: '/things' })) && fail('NOT_FOUND');
    const { box, requests } = await withAdapter(run, { effect: 'write' });
    const code = async () => (await box.call('it', { idempotency_key: 'k' })).error.code;
    expect([await code(), await code(), requests.length]).toEqual(['NOT_FOUND', 'OUTCOME_UNKNOWN', 1]);
  });
});

describe('a composite', () => {
  const spec = { effect: 'write', confirm: true };
  const twice = async (_, { call }) => [
    await call('create', { title: 'a' }),
    await call('list', {}),
    await call('create', { title: 'b' }),
  ];

  test('is confirmed once, reports its completed steps, and resumes under the same key', async () => {
    let status = 404;
    let asked = 0;
    const { box, requests } = await withAdapter(twice, spec, {}, ({ body }) =>
      body.includes('"b"') ? { status } : {},
    );
    const call = () => box.call('it', { idempotency_key: 'k' }, { confirm: () => ++asked > 0 });
    const { error } = await call();
    expect([error.code, asked, error.completed]).toEqual([
      'NOT_FOUND',
      1,
      [{ tool: 'create', idempotency_key: expect.any(String) }, { tool: 'list' }],
    ]);
    status = 201;
    expect((await call()).ok).toBe(true);
    expect(requests.map(({ body }) => body).filter(Boolean)).toEqual([
      '{"title":"a"}',
      '{"title":"b"}',
      '{"title":"b"}',
    ]);
  });

  test.each([
    ['an outage', () => ({ status: 503 }), 'DOWNSTREAM'],
    ['a stall', () => new Promise(() => {}), 'TIMEOUT'],
  ])('after a write, %s is never retryable', async (_, trouble, cause) => {
    const { box } = await withAdapter(twice, { ...spec, timeoutMs: 1500 }, {}, ({ method }) =>
      method === 'GET' ? trouble() : {},
    );
    const { error } = await box.call('it', {}, { confirm: () => true });
    expect(error).toMatchObject({ code: 'OUTCOME_UNKNOWN', cause, completed: [{ tool: 'create' }] });
  });

  test("that is safe to repeat is retryable only under the caller's own key, which alone replays its steps", async () => {
    const natural = { effect: 'write', confirm: true, idempotency: { kind: 'natural' } };
    const { box, requests } = await withAdapter(twice, natural, {}, ({ method }) => ({
      status: method === 'GET' ? 503 : 200,
    }));
    const first = await box.call('it', {}, { confirm: () => true });
    const second = await box.call('it', { idempotency_key: first.meta.idempotency_key }, { confirm: () => true });
    expect([first.error.code, second.error.code]).toEqual(['OUTCOME_UNKNOWN', 'DOWNSTREAM']);
    expect(requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'GET']);
  });

  test.each([
    ['other', spec, 'INTERNAL'],
    ['create', {}, 'FORBIDDEN'],
  ])('cannot call %s as %j', async (name, given, code) => {
    const { box, requests } = await withAdapter((_, { call }) => call(name, {}), given);
    expect([(await box.call('it', {}, { confirm: () => true })).error.code, requests]).toEqual([code, []]);
  });
});

describe('the test kit', () => {
  const total = async ({ id }, { client }) => ({
    at: new Date(0),
    ...(await client.request({ path: '/{shop}/orders/{id}', params: { id } })),
  });
  const routes = { 'GET /north/orders/9': reply(404), 'GET /{shop}/orders/{id}': ({ params }) => params };

  test('runs an adapter against routes', async () => {
    const { result, requests } = await runAdapter(total, { input: { id: 7 }, routes, pin: { shop: 'north' } });
    expect([result.data, requests[0].path]).toEqual([
      { at: '1970-01-01T00:00:00.000Z', shop: 'north', id: '7' },
      '/north/orders/7',
    ]);
    expect((await runAdapter(total, { input: { id: 9 }, routes, pin: { shop: 'north' } })).result.error.code).toBe(
      'NOT_FOUND',
    );
  });

  test('rejects on a request that has no route', async () => {
    await expect(runAdapter(total, { input: { id: 7 }, pin: { shop: 'a' } })).rejects.toThrow(
      'No route answers GET /a/orders/7',
    );
  });

  test("fakes a composite's steps", async () => {
    const steps = { first: ({ n }) => n + 1, second: () => Promise.reject(stepFails('CONFLICT')) };
    const { result } = await runAdapter(async (_, { call }) => call('second', { n: await call('first', { n: 1 }) }), {
      input: {},
      steps,
    });
    expect(result.error).toMatchObject({ code: 'CONFLICT', completed: [{ tool: 'first' }] });
  });
});

test("a composite's sensitive input stays masked when a step takes it under another name", async () => {
  const { url, requests } = await service();
  const lines = [];
  const tools = [
    tool('it', adapter(['create']), { effect: 'write', inputs: [{ name: 'secret', sensitive: true }] }),
    tool('create', route('POST', '/things'), {
      effect: 'write',
      inputs: [{ name: 'title', in: 'query', wireName: 'title' }],
    }),
  ];
  const box = toolbox(catalog({ baseUrl: url, tools }), {
    audit: { record: (entry) => void lines.push(entry) },
    adapters: {
      it:
        async () =>
        ({ secret }, { call }) =>
          call('create', { title: secret }),
    },
  });
  await box.call('it', { secret: 'sesame' });
  expect(requests[0].url).toBe('/things?title=sesame');
  expect(lines.map(({ input }) => input)).toEqual([{ title: '***' }, { secret: '***' }]);
  expect(box.log.join()).not.toContain('sesame');
});
