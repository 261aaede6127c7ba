import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { toolcharter } from '../../toolcharter/test/toolcharter.ts';
import { startGitea } from './gitea.ts';

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gitea-import-')));
const repo = { owner: 'tester', repo: 'demo' };
const called = new Set();
let gitea;
let imported;

async function envelopeOf(tool, input = {}, env = { GITEA_AUTHORIZATION_HEADER_TOKEN: gitea.token }) {
  const argv = ['call', tool, '--contract', 'everything', '--yes', '--input', JSON.stringify(input)];
  return JSON.parse((await toolcharter(argv, { cwd, env })).stdout);
}

async function call(tool, input, env) {
  const envelope = await envelopeOf(tool, input, env);
  expect(envelope, `${tool}: ${JSON.stringify(envelope.error)}`).toMatchObject({ ok: true });
  called.add(tool);
  return envelope.data;
}

beforeAll(async () => {
  gitea = await startGitea();
  const flags = ['--service', 'gitea', '--contract', 'everything', '--allow', 'all'];
  imported = await toolcharter(['import', `${gitea.url}/swagger.v1.json`, ...flags], { cwd });
});

afterAll(() => {
  gitea?.stop();
  fs.rmSync(cwd, { recursive: true, force: true });
});

test('the description is stored as served, and every operation is a tool that passes check', async () => {
  expect(imported.code).toBe(0);
  expect(imported.stderr).not.toContain('skipped');
  const served = await (await fetch(`${gitea.url}/swagger.v1.json`)).text();
  expect(fs.readFileSync(path.join(cwd, 'contracts/gitea/openapi.json'), 'utf8') === served).toBe(true);
  expect((await toolcharter(['check'], { cwd })).code).toBe(0);
  const listed = await toolcharter(['tools', '--contract', 'everything', '--format', 'json'], { cwd });
  const routes = Object.entries(JSON.parse(served).paths).flatMap(([route, item]) =>
    Object.keys(item).map((method) => `${method.toUpperCase()} ${route}`),
  );
  expect(
    JSON.parse(listed.stdout)
      .map(({ http }) => `${http.method} ${http.path}`)
      .sort(),
  ).toEqual(routes.sort());
});

test('each way to authenticate works with no edit', async () => {
  for (const env of [
    { GITEA_AUTHORIZATION_HEADER_TOKEN: gitea.token },
    { GITEA_AUTHORIZATION_HEADER_TOKEN: `token ${gitea.token}` },
    { GITEA_BASIC_AUTH: `${gitea.user}:${gitea.password}` },
    { GITEA_TOKEN: gitea.token },
  ]) {
    expect(await call('user_get_current', {}, env)).toMatchObject({ login: gitea.user });
  }
  expect((await envelopeOf('user_get_current', {}, { GITEA_TOKEN: 'wrong' })).error.code).toBe('FORBIDDEN');
});

test('issues, labels, comments and an upload', async () => {
  const label = await call('issue_create_label', { ...repo, name: '缺陷', color: '#aa0000' });
  const milestone = await call('issue_create_milestone', { ...repo, title: 'v1', due_on: '2030-01-31T00:00:00Z' });
  const { number: index } = await call('issue_create_issue', {
    ...repo,
    title: 'Tea & "cake"',
    milestone: milestone.id,
  });
  expect(await call('issue_add_label', { ...repo, index, labels: [label.id] })).toMatchObject([{ name: '缺陷' }]);
  await call('issue_edit_issue', { ...repo, index, state: 'closed' });
  expect(await call('issue_list_issues', { ...repo, state: 'closed', labels: '缺陷' })).toMatchObject([
    { title: 'Tea & "cake"', milestone: { title: 'v1' } },
  ]);

  const comment = await call('issue_create_comment', { ...repo, index, body: 'Seen.' });
  expect(await call('issue_delete_comment', { ...repo, id: comment.id })).toBeNull();
  expect(await call('issue_get_comments', { ...repo, index })).toEqual([]);

  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const attachment = { base64: bytes.toString('base64'), filename: 'bytes.zip' };
  const uploaded = await call('issue_create_issue_attachment', { ...repo, index, attachment });
  expect(uploaded).toMatchObject({ name: 'bytes.zip', size: 256 });
  expect(Buffer.from(await (await fetch(uploaded.browser_download_url)).arrayBuffer())).toEqual(bytes);
  expect((await envelopeOf('issue_get_issue', { ...repo, index: 999 })).error.code).toBe('NOT_FOUND');
});

test('files, a plain-text diff, an archive and a merge', async () => {
  expect(await call('repo_download_pull_diff_or_patch', { ...repo, index: 1, diffType: 'diff' })).toMatch(
    /^diff --git a\/hello.txt.*\n\+hello\n$/s,
  );
  expect(await call('repo_get_pull_request_files', { ...repo, index: 1 })).toMatchObject([{ filename: 'hello.txt' }]);
  await call('repo_merge_pull_request', { ...repo, index: 1, Do: 'merge' });
  expect(await call('repo_get_pull_request', { ...repo, index: 1 })).toMatchObject({ merged: true });

  await call('repo_create_branch', { ...repo, new_branch_name: 'notes' });
  const file = { ...repo, filepath: 'docs/a note.txt' };
  await call('repo_create_file', {
    ...file,
    branch: 'notes',
    content: btoa('note\n'),
    author: { name: 'A', email: 'a@example.com' },
  });
  expect(await call('repo_get_contents', { ...file, ref: 'notes' })).toMatchObject({
    path: file.filepath,
    content: btoa('note\n'),
  });
  expect(await call('repo_get_raw_file', { ...file, ref: 'notes' })).toBe('note\n');
  const archive = await call('repo_get_archive', { ...repo, archive: 'notes.tar.gz' });
  expect(gunzipSync(Buffer.from(archive, 'base64')).includes('docs/a note.txt')).toBe(true);
});

test('text in and HTML out, lists in a body, and replies with no body', async () => {
  expect(await call('render_markdown_raw', { body: '**茶**' })).toContain('<strong>茶</strong>');
  await call('repo_update_topics', { ...repo, topics: ['a', 'b'] });
  expect(await call('repo_list_topics', repo)).toEqual({ topics: ['a', 'b'] });
  await call('user_current_put_star', repo);
  expect(await call('user_current_check_starring', repo)).toBeNull();
  expect(await call('org_create', { username: 'acme', visibility: 'private' })).toMatchObject({
    visibility: 'private',
  });
  await call('create_current_user_repo', { name: 'scratch', private: false });
  expect((await envelopeOf('create_current_user_repo', { name: 'scratch' })).error.code).toBe('CONFLICT');
  expect((await call('repo_search', { q: 'scratch', private: false })).data).toMatchObject([{ name: 'scratch' }]);
  await call('repo_delete', { owner: 'tester', repo: 'scratch' });
  expect(await gitea.get('/user/repos')).toHaveLength(1);
});

test('recognised paging reaches every item', async () => {
  const headers = { authorization: `token ${gitea.token}`, 'content-type': 'application/json' };
  for (let count = 0; count < 35; count++) {
    await fetch(`${gitea.url}/api/v1/repos/tester/demo/issues`, {
      method: 'POST',
      headers,
      body: `{"title":"Paged ${count}"}`,
    });
  }
  const input = { ...repo, state: 'open', type: 'issues' };
  const first = await envelopeOf('issue_list_issues', input);
  const second = await envelopeOf('issue_list_issues', { ...input, continue_from: first.meta.next });
  expect([first.meta.has_more, second.meta.has_more]).toEqual([true, false]);
  expect(new Set([...first.data, ...second.data].map(({ title }) => title)).size).toBe(35);
  expect(called.size).toBeGreaterThanOrEqual(25);
});
