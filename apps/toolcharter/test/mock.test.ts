import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../src/run.ts';
import { shop, workspace } from './import/shop.ts';
import { forgeExample, toolcharter } from './toolcharter.ts';

/** Starts the mock, and gives the variables that it printed and a way to call tools with them. */
async function startMock(cwd, contract) {
  const stop = new AbortController();
  let printed = '';
  const host = {
    cwd,
    env: {},
    now: Date.now,
    stdout: { write: (text) => (printed += text) },
    stderr: { write() {} },
    stopSignal: () => stop.signal,
  };
  const ended = run(['mock', '--contract', contract], host);
  onTestFinished(async () => {
    stop.abort();
    expect(await ended).toBe(0);
  });
  await vi.waitUntil(() => printed, { timeout: 60_000 });
  const env = Object.fromEntries(
    [...printed.matchAll(/^export (\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
  const call = async (tool, input = {}) =>
    JSON.parse(
      (
        await toolcharter(['call', tool, '--contract', contract, '--yes', '--input', JSON.stringify(input)], {
          cwd,
          env,
        })
      ).stdout,
    );
  return { env, call };
}

async function mockOf(description, service = '') {
  const space = workspace(description);
  await space.allow('all');
  space.write('contracts/shop/service.yaml', space.read('contracts/shop/service.yaml') + service);
  return startMock(space.cwd, 'clerk');
}

test("the example's tools work against the mock, and nothing else is served", async () => {
  const { env, call } = await startMock(forgeExample(), 'triage');
  expect((await call('read_diff', { number: 1 })).data.diff_text).toEqual(expect.any(String));
  expect(await call('list_issues')).toMatchObject({
    data: [{ number: expect.any(Number) }],
    meta: { has_more: false },
  });
  expect(await call('create_issue', { title: 'A' })).toMatchObject({ ok: true });
  const status = async (method, route) => (await fetch(env.FORGE_BASE_URL + route, { method })).status;
  expect(await status('GET', '/api/v1/repos/a/b/issues')).toBe(200);
  expect(await status('POST', '/repos/a/b/pulls/1/merge')).toBe(404);
  expect(await status('PUT', '/repos/a/b/issues')).toBe(405);
});

test('an example wins over the schema, a fixed path over a parameter, and paging ends', async () => {
  const description = shop();
  description.paths['/pets'].post.responses[201].content['application/json'].examples = {
    one: { $ref: '#/components/examples/Rex' },
  };
  description.components.examples = { Rex: { value: { name: 'Rex' } } };
  description.paths['/pets/all'] = {
    delete: { operationId: 'purge', responses: { 200: { content: { 'text/csv': { example: 'gone\n' } } } } },
  };
  const { env, call } = await mockOf(description);
  expect((await call('create_pet')).data).toEqual({ name: 'Rex' });
  expect((await call('purge')).data).toBe('gone\n');
  expect(await call('delete_pet', { id: 'a/b' })).toMatchObject({ ok: true, data: null });
  expect(await call('list_pets')).toMatchObject({ data: [{ name: 'example' }], meta: { has_more: false } });
  expect(await (await fetch(`${env.SHOP_BASE_URL}/pets?page=2`)).json()).toEqual([]);
});

test('replies come in the envelope, once, a cursor ends, and the login is played', async () => {
  const description = shop();
  const properties = { items: { type: 'array' }, next_cursor: { type: 'string' } };
  Object.assign(description.paths['/pets'].get, {
    parameters: [{ in: 'query', name: 'cursor', schema: { type: 'string' } }],
  });
  description.paths['/pets'].get.responses[200].content['application/json'].schema = { properties };
  description.paths['/orders'].get.responses[200].content['application/json'].example = { code: 500, data: [7] };
  const service =
    'envelope: { code: code, success: [0], data: data }\nauth: { user: { type: login, path: /login, token: data.token } }\n';
  const { call } = await mockOf(description, service);
  expect((await call('list_orders')).data).toEqual([7]);
  expect((await call('create_pet')).data).toEqual({ name: 'example' });
  expect(await call('list_pets')).toMatchObject({ data: { items: ['example'] }, meta: { has_more: false } });
});

test('a port in use is named', async () => {
  const cwd = forgeExample();
  const { port } = new URL((await startMock(cwd, 'triage')).env.FORGE_BASE_URL);
  expect(await toolcharter(['mock', '--contract', 'triage', '--port', port], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
});
