import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, forgeExample, toolcharter } from './toolcharter.ts';

const TRIAGE = 'contracts/triage.contract.yaml';

function edited(from, to) {
  const cwd = forgeExample();
  const file = path.join(cwd, TRIAGE);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
  return cwd;
}

const withWrongMajor = (comment = '') =>
  edited('create_issue: { effect: write, version: 1 }', `create_issue: { effect: write, version: 2 }${comment}`);

test('the forge example passes with no findings, and the report says what is not proved', async () => {
  const cwd = forgeExample();
  expect(JSON.parse((await toolcharter(['check', '--format', 'json'], { cwd })).stdout)).toEqual({ findings: [] });
  const { code, stdout } = await toolcharter(['check'], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/triage\/comment_on_issue +✓ ✓ d ✓ w \? ✓ ✓ d\n/);
});

test('text shows the line, with no control characters, and marks the check that failed', async () => {
  const { code, stdout } = await toolcharter(['check'], { cwd: withWrongMajor(' # \u202egnp') });
  expect(code).toBe(1);
  expect(stdout).toContain(`${TRIAGE}:10:34 error version-mismatch:`);
  expect(stdout).toContain(
    `  10 |   create_issue: { effect: write, version: 2 } # \ufffdgnp\n     | ${' '.repeat(33)}^^^^^^^\n  fix: `,
  );
  expect(stdout).toMatch(/triage\/create_issue +✗ ✓/);
});

test('JSON, SARIF and annotations give the same finding', async () => {
  const cwd = withWrongMajor();
  const as = async (format) => (await toolcharter(['check', '--format', format], { cwd })).stdout;
  const [finding] = JSON.parse(await as('json')).findings;
  expect(finding).toMatchObject({ rule: 'version-mismatch', severity: 'error', file: TRIAGE, line: 10, column: 34 });
  expect(await as('github')).toBe(
    `::error file=${TRIAGE},line=10,col=34,title=version-mismatch::${finding.message}%0AFix: ${finding.fix}\n`,
  );
  const [{ results, tool }] = JSON.parse(await as('sarif')).runs;
  expect(results).toMatchObject([
    {
      level: 'error',
      locations: [
        { physicalLocation: { artifactLocation: { uri: TRIAGE }, region: { startLine: 10, startColumn: 34 } } },
      ],
    },
  ]);
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('version-mismatch');
});

test('text from a file cannot start a workflow command', async () => {
  const { stdout } = await toolcharter(['check', '--format', 'github'], {
    cwd: edited('purpose:', '"a%\\n::error::b": 1\npurpose:'),
  });
  expect(stdout.trimEnd().split('\n')).toHaveLength(1);
  expect(stdout).toContain('a%25');
});

test('many warnings are counted unless --all asks for them, and do not fail the check', async () => {
  const entries = Array.from({ length: 12 }, (_, n) => `  later_${n}: { effect: read, version: 1 }\n`).join('');
  const cwd = edited('allow:\n', `allow:\n${entries}`);
  const frames = async (...flags) =>
    (await toolcharter(['check', ...flags], { cwd })).stdout.match(/ warning no-tool-spec/g).length;
  expect([await frames(), await frames('--all')]).toEqual([5, 12]);
  expect(await toolcharter(['check'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('7 more findings: no-tool-spec (7)'),
  });
});

test('a folder with no contracts is not a pass', async () => {
  expect((await toolcharter(['check'], { cwd: folderWith() })).code).toBe(2);
});

test('explain has a page for each rule that it lists, and suggests a near name', async () => {
  const cwd = folderWith();
  const ids = (await toolcharter(['explain'], { cwd })).stdout.match(/^\S+/gm);
  expect(ids).toEqual(expect.arrayContaining(['invalid-file', 'unsafe-retry', 'unnamed-widening']));
  for (const id of ids) expect((await toolcharter(['explain', id], { cwd })).stdout).toMatch(/Wrong:\n.+Right:\n./s);
  expect(await toolcharter(['explain', 'unsafe-retries'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"unsafe-retry"'),
  });
});

test('drill passes the forge example, and refuses contracts that fail the check', async () => {
  const { code, stdout } = await toolcharter(['drill', '--format', 'json'], { cwd: forgeExample() });
  expect(code).toBe(0);
  expect(JSON.parse(stdout).drills).toContainEqual(
    expect.objectContaining({ contract: 'triage', tool: 'read_diff', reason: 'EMPTY', passed: true }),
  );
  expect(await toolcharter(['drill'], { cwd: withWrongMajor() })).toMatchObject({ code: 1, stdout: '' });
});

test('drill builds a TypeScript adapter, and fails one that leaks', async () => {
  const cwd = forgeExample();
  const spec = path.join(cwd, 'contracts/forge/tools/list_commits.yaml');
  fs.writeFileSync(spec, fs.readFileSync(spec, 'utf8').replace(/^http:.*/ms, 'adapter: leak.ts\n'));
  fs.writeFileSync(
    path.join(cwd, 'leak.ts'),
    "export default (_: object, { client }) => client.request({ path: '/x' }).catch((error) => error.details);",
  );
  expect(await toolcharter(['drill'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/list_commits.yaml:7:1 error raw-failure/),
  });
});
