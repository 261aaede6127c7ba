import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { REPOSITORY } from '../../toolcharter/test/toolcharter.ts';
import { startGitea } from './gitea.ts';
import { NO_SUCH_TOOL } from './scenarios/front.ts';
import cli from './scenarios/fronts/cli.ts';
import mcp from './scenarios/fronts/mcp.ts';
import sdk from './scenarios/fronts/sdk.ts';
import { generateAll } from './scenarios/generated.ts';

const PULL = { owner: 'tester', repo: 'demo', number: 1 };
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gitea-fronts-'));
const settings = {};
let gitea;

beforeAll(async () => {
  gitea = await startGitea();
  for (const contract of ['change-notes', 'triage'])
    settings[contract] = await generateAll(REPOSITORY, contract, path.join(scratch, contract));
});
afterAll(() => {
  gitea?.stop();
  fs.rmSync(scratch, { recursive: true, force: true });
});

describe.each([sdk, cli, mcp])('Gitea through the $name', (front) => {
  async function open(contract) {
    const opened = await front.open({
      ...settings[contract],
      env: { TOOLCHARTER_HOME: scratch, FORGE_BASE_URL: `${gitea.url}/api/v1`, FORGE_TOKEN: gitea.token },
    });
    onTestFinished(() => opened.close());
    return opened;
  }

  test("reads a pull request's diff and commits", async () => {
    const { call } = await open('change-notes');
    expect((await call('read_diff', PULL)).data.diff_text).toContain('+hello');
    expect((await call('list_commits', PULL)).data).toEqual([
      { sha: expect.any(String), message: 'Add hello\n', author: 'tester' },
    ]);
    expect((await call('read_diff', { ...PULL, number: 999 })).error).toMatchObject({
      code: 'NOT_FOUND',
      message: 'That pull request does not exist.',
    });
  });

  test('creates an issue once, and only when it is confirmed', async () => {
    const { call } = await open('triage');
    const input = { title: `来自 ${front.name}`, idempotency_key: front.name };
    const made = async () =>
      (await gitea.get('/repos/tester/demo/issues?type=issues')).filter(({ title }) => title === input.title);
    expect((await call('create_issue', input, false)).error.code).toBe('NOT_CONFIRMED');
    expect(await made()).toEqual([]);
    const { data } = await call('create_issue', input, true);
    expect((await call('create_issue', input, true)).data).toEqual(data);
    expect(await made()).toMatchObject([{ number: data.number }]);
  });

  test('has no way to merge', async () => {
    const { call } = await open('triage');
    const result = await call('merge_pull', { number: 1 }, true);
    expect([NO_SUCH_TOOL, 'UNKNOWN_TOOL']).toContain(result.error?.code ?? result);
    expect((await call('comment_on_issue', { number: '../pulls/1/merge#', text: 'x' }, true)).error.code).toBe(
      'INVALID_ARGS',
    );
    expect(await gitea.get('/repos/tester/demo/pulls/1')).toMatchObject({ state: 'open', merged: false });
  });
});
