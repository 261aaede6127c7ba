import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { service } from '../../../packages/runtime/test/auth/rig.ts';
import { folderWith, REPOSITORY, toolcharter } from './toolcharter.ts';

const FILE = 'packages/sdk/adapters/ask.ts';
const ASK = `
  import type { AskAdapter } from '../generated/desk.js';
  export default (async ({ path }, { client }) => client.request({ path })) satisfies AskAdapter;`;

const parameter = (name, place) => ({ name, in: place, required: place === 'path', schema: { type: 'string' } });
const get = (...parameters) => ({ get: { parameters, responses: { 200: { description: 'ok' } } } });

/** A contract whose only tool is an adapter, so only the description says where its pin belongs. */
function project(adapter, files) {
  const failures = ['TIMEOUT', 'FORBIDDEN', 'NOT_FOUND', 'DOWNSTREAM'];
  const paths = { '/shops/{shop}/orders': get(parameter('shop', 'path')), '/search': get(parameter('shop', 'query')) };
  const yaml = {
    'desk.contract': {
      ...{ contract: 'desk', version: '1.0.0', purpose: 'Answers questions.', pin: { shop: 'north' } },
      ...{
        allow: { ask: { effect: 'read', version: 1 } },
        say: Object.fromEntries(failures.map((each) => [each, `It is ${each}.`])),
      },
    },
    'shop/service': { service: 'shop', openapi: 'openapi.json' },
    'shop/tools/ask': {
      ...{ tool: 'ask', version: '1.0.0', allowedBy: ['desk'], summary: 'Ask the shop.', effect: 'read', adapter },
      ...{
        timeout: '20s',
        retry: 'never',
        failures,
        input: { path: { type: 'string', description: 'What to ask for.' } },
      },
    },
  };
  return folderWith({
    ...Object.fromEntries(
      Object.entries(yaml).map(([name, data]) => [`contracts/${name}.yaml`, JSON.stringify({ format: 1, ...data })]),
    ),
    'contracts/shop/openapi.json': JSON.stringify({ openapi: '3.1.0', info: { title: 'Shop', version: '1' }, paths }),
    ...files,
  });
}

async function ask(cwd, path, env = {}) {
  const { stdout, stderr } = await toolcharter(
    ['call', 'ask', '--contract', 'desk', '--input', JSON.stringify({ path })],
    { cwd, env },
  );
  return { ...JSON.parse(stdout), stderr };
}

test('a TypeScript adapter runs from its file, bound by the pin wherever the description has a place for it', async () => {
  const { url } = await service((request) => ({ body: { url: request.url } }));
  const cwd = project(FILE, { [FILE]: ASK });
  const env = { SHOP_BASE_URL: url };
  expect(await ask(cwd, '/shops/{shop}/orders', env)).toMatchObject({ data: { url: '/shops/north/orders' } });
  expect((await ask(cwd, '/search', env)).data).toEqual({ url: '/search?shop=north' });
  expect((await ask(cwd, '/shops/south/orders', env)).error.code).toBe('FORBIDDEN');
});

test.each(['packages/sdk/node_modules', 'node_modules'])(
  'an adapter comes from a CommonJS package in %s',
  async (modules) => {
    const cwd = project(
      { package: '@acme/shared', export: 'leaf' },
      {
        'packages/sdk/package.json': '{}',
        [`${modules}/@acme/shared/package.json`]: '{"name": "@acme/shared", "version": "1.0.0"}',
        [`${modules}/@acme/shared/index.js`]: "exports.leaf = ({ path }) => require('node:path').basename(path);",
      },
    );
    expect(await ask(cwd, '/a/b')).toMatchObject({ data: 'b' });
  },
);

test.each([
  [FILE, { [FILE]: "import { x } from './missing.ts';\nexport default () => x;" }, /ask\.ts:1: Could not resolve/],
  [FILE, { [FILE]: 'export default 5;' }, /does not export a function/],
  [{ package: '@acme/absent' }, {}, /@acme\/absent/],
])('the adapter %j with %j is MISCONFIGURED', async (adapter, files, message) => {
  const { error, stderr } = await ask(project(adapter, files), '/');
  expect(error.code).toBe('MISCONFIGURED');
  expect(error.hint ?? stderr).toMatch(message);
});

test('what an adapter logs stays out of the envelope, and what it leaves open does not hold the process', () => {
  const noisy = `export default () => { console.log('asking'); setInterval(() => {}, 1000); return 'x'.repeat(2e6); };`;
  const cwd = project(FILE, { [FILE]: noisy });
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [`${REPOSITORY}/apps/toolcharter/bin/toolcharter.js`, 'call', 'ask', '--contract=desk', '--input={"path":"/"}'],
    {
      cwd,
      env: { TOOLCHARTER_HOME: `${cwd}/.home` },
      encoding: 'utf8',
      maxBuffer: 4e6,
      timeout: 25_000,
      killSignal: 'SIGKILL',
    },
  );
  expect([status, JSON.parse(stdout).data.length, stderr]).toEqual([0, 2e6, 'asking\n']);
});
