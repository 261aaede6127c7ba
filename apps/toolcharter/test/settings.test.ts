import fs from 'node:fs';
import { expect, test } from 'vitest';
import { service } from '../../../packages/runtime/test/auth/rig.ts';
import { forgeExample, toolcharter } from './toolcharter.ts';

const LIST = ['call', 'list_issues', '--contract', 'triage'];

function shell() {
  const cwd = forgeExample();
  return { cwd, run: (line, more = {}) => toolcharter(Array.isArray(line) ? line : line.split(' '), { cwd, ...more }) };
}

test('a profile, a login, a call, the doctor, the stats and a logout', async () => {
  const { url, requests } = await service(() => ({ body: [] }));
  const { run } = shell();
  expect((await run(`profile set dev FORGE_BASE_URL=${url}`)).code).toBe(0);
  expect(await run('doctor --profile dev')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +forge credentials .*FORGE_TOKEN/),
  });
  expect((await run('auth login --profile dev --store file', { stdin: 'hush\n' })).stdout).toBe(
    'forge token: from auth login (file).\n',
  );
  expect((await run('auth status')).stdout).toBe(
    `forge token: not set. Set FORGE_TOKEN. A login is stored only for ${url} (profile dev).\n`,
  );

  const env = { TOOLCHARTER_PROFILE: 'dev' };
  expect([(await run(LIST, { env })).code, requests[0].headers.authorization]).toEqual([0, 'token hush']);
  expect(JSON.parse((await run('doctor --format json', { env })).stdout).ok).toBe(true);
  expect((await run('auth logout', { env })).stdout).toBe('forge token: logged out.\n');
  expect((await run(LIST, { env })).code).toBe(3);

  expect((await run('stats')).stdout).toMatch(/triage +list_issues +2 +50% .* FORBIDDEN 1\n$/);
  expect(JSON.parse((await run('stats --format json --since 1h')).stdout).tools).toMatchObject([
    { calls: 2, success_rate: 0.5 },
  ]);
  expect((await run('stats --since 1h', { now: () => Date.now() + 7_200_000 })).stdout).toContain('no such call');
});

test('profiles are listed without their secrets, and removed whole or in part', async () => {
  const { cwd, run } = shell();
  await Promise.all([
    run('profile set dev FORGE_TOKEN', { stdin: 'hush\n' }),
    run('profile set prod FORGE_TOKEN_FILE=token.txt'),
  ]);
  expect((await run('profile list dev')).stdout).toBe('dev\n  FORGE_TOKEN=***\n');
  expect((await run('profile list prod')).stdout).toBe(`prod\n  FORGE_TOKEN_FILE=${cwd}/token.txt\n`);
  expect(fs.statSync(`${cwd}/.home/profiles.json`).mode & 0o777).toBe(0o600);
  await run('profile remove prod');
  await run('profile remove dev FORGE_TOKEN');
  expect((await run('profile')).stdout).toBe('dev\n');
});

test.each([
  ['profile set dev FORGE_BASE_URL=localhost', 'whole http or https address'],
  ['profile set dev forge_token=hush', 'in capitals'],
  ['profile set FORGE_TOKEN=hush', 'Name the profile'],
  ['profile remove dve', 'no profile "dve"'],
  ['auth login', 'Pipe the secret'],
  ['auth login hush', 'The services are: forge'],
  ['auth logn', 'Did you mean "login"'],
  ['auth status --profile nope', 'no profile "nope"'],
  ['stats --since yesterday', '--since must be'],
])('%s says what is wrong', async (line, message) => {
  const { code, stdout, stderr } = await shell().run(line);
  expect([code, stdout, stderr.includes('hush')]).toEqual([2, '', false]);
  expect(stderr).toContain(message);
});
