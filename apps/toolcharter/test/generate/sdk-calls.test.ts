import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, toolcharter } from '../toolcharter.ts';
import { ZOO } from './zoo.ts';

const cat = (id) => ({ id, name: `Cat ${id}`, kind: 'cat', lives: 9 });

/** Runs a script in a process of its own, with `zoo` as a generated client, and gives what it returns. */
async function withClient(script, { failFrom = 3, options = '' } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push(`${request.method} ${request.url} ${body}`.trim());
    const { pathname, searchParams } = new URL(request.url, 'http://zoo');
    const page = pathname === '/tree' ? 0 : Number(searchParams.get('page') ?? 1);
    response.writeHead(page > failFrom ? 403 : 200, { 'content-type': 'application/json' });
    if (request.method === 'POST') response.end('{"id":1152921504606846977,"name":"Tom","kind":"bird"}');
    else if (page) response.end(JSON.stringify(page < 3 ? [cat(page * 2 - 1), cat(page * 2)] : []));
    else response.end(JSON.stringify({ name: 'root', children: [{ name: 'leaf', children: [] }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const cwd = folderWith({
    ...ZOO,
    'use.mjs': `import { createClient } from './out/index.js';
      const zoo = await (async () => createClient(${options}))();
      const result = await (async () => { ${script} })();
      await zoo.$close();
      console.log(JSON.stringify(result));`,
  });
  expect(await toolcharter(['generate', 'sdk', '--contract', 'keeper', '--out', 'out'], { cwd })).toMatchObject({
    code: 0,
  });
  const env = { ZOO_BASE_URL: `http://127.0.0.1:${server.address().port}`, TOOLCHARTER_HOME: cwd };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['use.mjs'], { cwd, env });
  expect(stderr).toBe('');
  return { result: JSON.parse(stdout), requests };
}

test('a client holds the tools of its contract, whatever they are called', async () => {
  const { result } = await withClient(`
    const odd = await Promise.all([zoo.$then(), zoo.constructor(), zoo.close(), zoo.batch()]);
    return { keys: Object.keys(zoo), tools: odd.map(({ ok, meta }) => ok && meta.tool) };`);
  expect(result.tools).toEqual(['then', 'constructor', 'close', 'batch']);
  expect(result.keys).toHaveLength(10);
  expect(result.keys).not.toContain('seeTree');
});

test('a write waits for confirmation, and long integers keep their digits', async () => {
  const { result, requests } = await withClient(
    `const input = { name: 'Tom', tag: 2n ** 60n + 1n };
    const declined = await zoo.addAnimal(input, { confirm: () => false });
    const pinned = await zoo.addAnimal({ ...input, park: 'south' });
    const planned = await zoo.addAnimal.dryRun(input);
    const done = await zoo.addAnimal(input);
    return [declined.error.code, pinned.error.code, planned.data.needs_confirmation, done.data.id === input.tag];`,
    { options: '{ confirm: () => true }' },
  );
  expect(result).toEqual(['NOT_CONFIRMED', 'INVALID_ARGS', true, true]);
  expect(requests).toEqual(['POST /north/animals {"name":"Tom","tag":1152921504606846977}']);
});

test('pages and items run to the end', async () => {
  const { result } = await withClient(`
    const seen = { pages: [], items: [] };
    for await (const page of zoo.listAnimals.pages()) seen.pages.push(...page.data.map(({ id }) => id));
    for await (const { id } of zoo.listAnimals.items()) seen.items.push(id);
    return seen;`);
  expect(result).toEqual({ pages: [1, 2, 3, 4], items: [1, 2, 3, 4] });
});

test("items throw the contract's sentence when a page fails", async () => {
  const { result } = await withClient(
    `try { for await (const _ of zoo.listAnimals.items()); }
    catch ({ name, message, failure }) { return [name, message, failure.error.code]; }`,
    { failFrom: 1 },
  );
  expect(result).toEqual(['FailureError', 'I am not allowed to do that.', 'FORBIDDEN']);
});

test('a batch keeps its order, runs adapters and goes on past a failure', async () => {
  const { result } = await withClient(`
    const calls = [{ tool: 'see_tree' }, { tool: 'count_branches', input: { extra: 2 } }];
    return (await zoo.$batch(calls, { concurrency: 2 })).map((each) => each.data ?? each.error.code);`);
  expect(result).toEqual(['UNKNOWN_TOOL', { count: 3 }]);
});
