import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { toolcharter } from '../toolcharter.ts';
import { shop, workspace } from './shop.ts';

const ALL = ['--service', 'shop', '--contract', 'clerk', '--allow', 'all'];
const main = (...refs) =>
  `\ufeffopenapi: 3.0.3\r\nservers: [{ url: ../v1 }]\r\npaths:\r\n${refs.map((ref, index) => `  /p${index}: { post: { requestBody: { $ref: "${ref}" } } }\r\n`).join('')}`;
const SPLIT = {
  'docs/api/main.yaml': main('../shared/my%20body.yaml', 'gone.yaml'),
  'docs/shared/my body.yaml': 'content: { application/json: { schema: { $ref: "tools/pet.json" } } } # as it was\n',
  'docs/shared/tools/pet.json': '{"type": "object"}',
};

async function serve(answer) {
  const server = http.createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

async function expectSplit({ run, read, errors }, source) {
  const { stderr } = await run('import', source, ...ALL);
  expect(stderr).toMatch(/skipped POST \/p1.*\n.*gone.yaml was not stored/);
  for (const [file, text] of Object.entries(SPLIT))
    expect(read(file.replace('docs', 'contracts/shop/openapi'))).toBe(text);
  expect(await errors()).toEqual([]);
}

test('several files on disk keep their bytes and their layout, and go when one file replaces them', async () => {
  const space = workspace(shop(), SPLIT);
  await expectSplit(space, 'docs/api/main.yaml');
  space.write('one.json', { openapi: '3.0.3', paths: { '/p0': { post: {} } } });
  await space.run('import', 'one.json', ...ALL);
  expect(Object.keys(space.snapshot()).filter((file) => file.includes('openapi'))).toEqual(['shop/openapi.json']);
  expect(await space.errors()).toEqual([]);
});

test('a reference cannot pull in a hidden file, or one from elsewhere that is no description', async () => {
  const { cwd, run, snapshot } = workspace(shop(), {
    'api/main.yaml': main('../.config/keys.yaml', '../credentials', 'link.yaml'),
    '.config/keys.yaml': 'key: hush',
    credentials: 'key: hush',
  });
  fs.symlinkSync('../credentials', path.join(cwd, 'api/link.yaml'));
  const { stderr } = await run('import', 'api/main.yaml', ...ALL);
  expect(stderr.match(/was not stored/g)).toHaveLength(3);
  expect(JSON.stringify(snapshot())).not.toContain('hush');
});

test('from a URL: redirects, compression, several files, a relative server, and no secret kept', async () => {
  const origin = await serve(({ url, headers }, reply) => {
    const text = SPLIT[decodeURI(url.slice(1))];
    if (headers.authorization !== `Basic ${btoa('me:hush')}`) reply.writeHead(401).end();
    else if (url === '/latest?key=hush') reply.writeHead(302, { location: '/docs/api/main.yaml' }).end();
    else if (text) reply.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(text));
    else reply.writeHead(404).end();
  });
  const space = workspace();
  await expectSplit(space, `${origin.replace('//', '//me:hush@')}/latest?key=hush`);
  expect(space.read('contracts/shop/service.yaml')).toContain(`baseUrl: ${origin}/docs/v1\n`);
  expect(JSON.stringify(space.snapshot())).not.toContain('hush');
});

test('a reference to another origin is never fetched, directly or by a redirect', async () => {
  let asked = 0;
  const other = await serve((_, reply) => reply.end(String(++asked)));
  const origin = await serve(({ url }, reply) =>
    url === '/main.yaml'
      ? reply.end(main(`${other}/a.yaml`, 'moved.yaml'))
      : reply.writeHead(302, { location: other }).end(),
  );
  const { stderr } = await workspace().run('import', `${origin}/main.yaml`, ...ALL);
  expect([stderr.match(/skipped/g).length, asked]).toEqual([2, 0]);
});

test('a download goes through the proxy', async () => {
  const origin = await serve((_, reply) => reply.writeHead(500).end());
  const proxy = await serve(({ url }, reply) => reply.end(url === `${origin}/a` ? JSON.stringify(shop()) : ''));
  const { cwd, allowed } = workspace();
  await toolcharter(['import', `${origin}/a`, ...ALL], { cwd, env: { HTTP_PROXY: proxy } });
  expect(allowed()).toHaveLength(4);
});

test.each([
  ['answered 500', (_, reply) => reply.writeHead(500).end()],
  ['after 5 redirects', (_, reply) => reply.writeHead(302, { location: '/again' }).end()],
  ['larger than 128 MiB', (_, reply) => reply.writeHead(200, { 'content-length': 2 ** 30 }).write('a')],
  ['did not arrive in time', () => {}, '50ms'],
  ['not an OpenAPI description', (_, reply) => reply.end('<html>Sign in</html>')],
  ['answered 503', ({ url }, reply) => (url === '/a' ? reply.end(main('b.yaml')) : reply.writeHead(503).end())],
])('a download that fails says "%s" and writes nothing', async (message, answer, timeout = '1m') => {
  const { run, snapshot } = workspace();
  const result = await run('import', `${await serve(answer)}/a`, ...ALL, '--timeout', timeout);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(snapshot()).toEqual({});
});
