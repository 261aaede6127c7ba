import fs from 'node:fs';
import { expect, test } from 'vitest';
import { BEARER, catalog, folder, tool, toolbox } from '../auth/rig.ts';

const ECHO =
  'console.log(JSON.stringify({ args: process.argv.slice(2), env: process.env, stdin: fs.readFileSync(0, "utf8") }))';

function program(source, args = [], binding = {}, spec = {}) {
  const script = `${folder()}/script.cjs`;
  fs.writeFileSync(script, `const fs = require('node:fs'); ${source}`);
  const bound = {
    kind: 'process',
    program: process.execPath,
    args: [script, ...args],
    env: [],
    stdout: 'json',
    maxOutputBytes: 10_000,
    exits: {},
    ...binding,
  };
  return toolbox(
    catalog({
      auth: { unset: { ...BEARER.token, env: 'FORGE_UNSET' } },
      tools: [tool('run', bound, { inputs: ['a', 'b'], ...spec })],
    }),
    {
      env: { PATH: '/bin', SHOWN: 'shown', FORGE_TOKEN: 'hush' },
    },
  );
}

test('arguments stay text, and the program sees only the listed variables', async () => {
  const box = program(ECHO, ['{a}', '--b={b}', '{other}'], { env: ['SHOWN', 'UNSET'], stdin: 'a' });
  const a = '$(echo x); `y` {b} $& *';
  const { data } = await box.call('run', { a });
  expect(data).toMatchObject({ args: [a, '{other}'], stdin: a });
  expect([data.env.SHOWN, data.env.FORGE_TOKEN, data.env.HOME]).toEqual(['shown', undefined, undefined]);
  expect((await box.call('run', { a: [1, 'x y'], b: '-n' })).data.args).toEqual(['1', 'x y', '--b=-n', '{other}']);
});

test.each([
  [['{a}'], { a: '--help' }],
  [['{a}.txt'], { a: '-o' }],
  [['{a}'], { a: ['fine', '-x'] }],
  [['{a}{b}'], { a: '', b: '-x' }],
  [['--a={a}'], { a: 'x\0y' }],
])('%j refuses %j', async (args, input) => {
  expect((await program(ECHO, args).call('run', input)).error).toMatchObject({
    code: 'INVALID_ARGS',
    problems: [{ input: 'a' }],
  });
});

test('after "--" a value may start with a dash', async () => {
  expect((await program(ECHO, ['--', '{a}']).call('run', { a: '-x' })).data.args).toEqual(['--', '-x']);
});

test.each([
  ['console.error("private"); process.exit(4)', {}, 'NOT_FOUND'],
  ['console.error("private"); process.exit(5)', {}, 'DOWNSTREAM'],
  ['process.exit(5)', { effect: 'write' }, 'OUTCOME_UNKNOWN'],
  ['process.exit(4)', { effect: 'write' }, 'NOT_FOUND'],
  ['console.log("private")', {}, 'DOWNSTREAM'],
  ['setInterval(() => console.log("private".repeat(999)))', {}, 'DOWNSTREAM'],
])('%s as %j is %s', async (source, spec, code) => {
  const result = await program(source, [], { exits: { 4: 'NOT_FOUND' } }, spec).call('run');
  expect([result.error.code, JSON.stringify(result).includes('private')]).toEqual([code, false]);
});

test("a cached program needs none of its service's credentials", async () => {
  const box = program('console.log(1)', [], {}, { cacheMs: 60_000 });
  expect([(await box.call('run')).data, (await box.call('run')).meta.cached]).toEqual([1, true]);
});

test('a missing program is MISCONFIGURED', async () => {
  const { error } = await program('', [], { program: 'no-such-program' }, { effect: 'write' }).call('run');
  expect(error).toMatchObject({ code: 'MISCONFIGURED', hint: expect.stringContaining('no-such-program') });
});

test('at the deadline the program is killed, with what it started', async () => {
  const beats = `${folder()}/beats`;
  const inner = `process.on('SIGTERM', () => {}); setInterval(() => fs.appendFileSync(${JSON.stringify(beats)}, '.'), 10)`;
  const box = program(`require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(inner)}])`);
  const cancel = new AbortController();
  const result = box.call('run', {}, { signal: cancel.signal });
  await expect.poll(() => fs.existsSync(beats), { timeout: 20_000 }).toBe(true);
  cancel.abort();
  expect((await result).error.code).toBe('TIMEOUT');
  const sizeLater = () => new Promise((resolve) => setTimeout(() => resolve(fs.statSync(beats).size), 200));
  expect(await sizeLater()).toBe(await sizeLater());
});

test("a program's cached result is kept apart by the variables that it sees", async () => {
  const binding = { kind: 'process', program: process.execPath, args: ['-p', 'process.env.WHO'], env: ['WHO'] };
  const tools = [tool('who', { ...binding, stdout: 'text', maxOutputBytes: 99, exits: {} }, { cacheMs: 60_000 })];
  const home = folder();
  for (const WHO of ['ann', 'bob'])
    expect((await toolbox(catalog({ tools }), { env: { WHO }, home }).call('who')).data.trim()).toBe(WHO);
});
