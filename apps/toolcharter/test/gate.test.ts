import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folderWith, forgeExample, toolcharter } from './toolcharter.ts';

const TRIAGE = 'contracts/triage.contract.yaml';
const CREATE = 'contracts/forge/tools/create_issue.yaml';
const PACKAGES = ['@acme/contracts', '@acme/sdk', '@acme/agent-tools', '@acme/cli'];

const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd, encoding: 'utf8', stdio: 'pipe' },
    );

/** A repository that holds the forge example under `inner`, on a branch off `main`. */
function repository({ inner = '.', before = () => {} } = {}) {
  const top = folderWith({ '.changeset/config.json': JSON.stringify({ fixed: [['@tools/a', '@tools/b'], PACKAGES] }) });
  const cwd = path.join(top, inner);
  fs.cpSync(forgeExample(), cwd, { recursive: true });
  const git = gitIn(top);
  const read = (file) => fs.readFileSync(path.join(cwd, file), 'utf8');
  const write = (file, text) => fs.writeFileSync(path.join(cwd, file), text);
  const repo = {
    top,
    git,
    read,
    write,
    edit: (file, from, to) => write(file, read(file).replace(from, to)),
    commit: () => git('add', '-A') + git('commit', '-m', 'Work'),
    run: (command, ...more) => toolcharter([command, '--base', 'main', ...more], { cwd }),
    rules: async () => JSON.parse((await repo.run('gate', '--format', 'json')).stdout).findings.map(({ rule }) => rule),
    bump: async () => JSON.parse((await repo.run('diff', '--format', 'json')).stdout).bump,
    changesets: () =>
      fs
        .readdirSync(path.join(top, '.changeset'))
        .filter((file) => file.endsWith('.md'))
        .map((file) => path.join(path.relative(cwd, top), '.changeset', file)),
  };
  write('contracts/package.json', '{"name": "@acme/contracts"}');
  before(repo);
  git('init', '-b', 'main');
  repo.commit();
  git('switch', '-c', 'work');
  return repo;
}

const loosen = (repo, length = 200) => repo.edit(CREATE, /maxLength: \d+/, `maxLength: ${length}`);

test('a comment needs no release', async () => {
  const repo = repository();
  repo.edit(CREATE, 'format: 1', '# A note.\nformat: 1');
  expect((await repo.run('gate')).code).toBe(0);
  expect((await repo.run('change')).code).toBe(0);
  expect(repo.changesets()).toEqual([]);
});

test.each(['.', 'teams/a b'])('with contracts in %s, a widening fails the gate until change has run', async (inner) => {
  const repo = repository({ inner });
  loosen(repo);
  expect(await repo.rules()).toEqual(['version-not-raised', 'missing-changeset']);
  await repo.run('change', '--dry-run');
  expect(repo.changesets()).toEqual([]);
  await repo.run('change');
  expect(repo.read(CREATE)).toContain('version: 1.1.0');
  expect(repo.read(TRIAGE)).toContain('version: 1.0.0');
  expect(repo.changesets().map(repo.read)).toEqual([
    `---\n${PACKAGES.map((name) => `"${name}": minor\n`).join('')}---\n\nA minor release: 1 change, 0 breaking, 1 widening.\n\n**Widenings**\n\n` +
      '- `create_issue` in `triage`: input `title` accepts more: `maxLength` changed from `120` to `200`\n',
  ]);
  repo.commit();
  expect((await repo.run('gate')).code).toBe(0);
  await repo.run('change');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a later widening must be named too, and change keeps what a person added', async () => {
  const repo = repository();
  loosen(repo);
  await repo.run('change');
  const [changeset] = repo.changesets();
  repo.edit(changeset, 'A minor', '- `title`: Long titles were being refused.\n\nA minor');
  repo.edit(changeset, ' to `200`', '\n  to `200`');
  loosen(repo, 2000);
  expect(await repo.rules()).toEqual(['unnamed-widening']);
  await repo.run('change');
  expect(repo.changesets()).toEqual([changeset]);
  expect(repo.read(changeset)).toMatch(/Long titles were being refused.*`2000`/s);
  expect(repo.read(changeset)).not.toContain('`200`');
  expect(repo.read(CREATE)).toContain('version: 1.1.0');
  expect(await repo.rules()).toEqual([]);
});

test('a changeset counts only if the branch adds it, for these packages, at the level', async () => {
  const changeset = (name, level) => `---\r\n'${name}': ${level}\r\n---\r\n\r\nSlower.\r\n`;
  const repo = repository({ before: ({ write }) => write('.changeset/old.md', changeset('@acme/sdk', 'major')) });
  repo.edit(CREATE, 'version: 1.0.0', 'version: 1.1.0\ntimeout: 9s');
  for (const [name, level, rules] of [
    ['@tools/a', 'major', ['missing-changeset']],
    ['@acme/sdk', 'patch', ['missing-changeset']],
    ['@acme/sdk', 'minor', []],
    ['@acme/cli', 'major', []],
  ]) {
    repo.write('.changeset/new.md', changeset(name, level));
    expect(await repo.rules()).toEqual(rules);
  }
});

test('a new major prints the line that the contract needs, and never writes it', async () => {
  const repo = repository();
  loosen(repo, 50);
  const line = 'create_issue: { effect: write, version: 2 }';
  expect((await repo.run('change')).stdout).toContain(line);
  expect(repo.read(TRIAGE)).not.toContain(line);
  repo.commit();
  expect(await repo.run('change')).toMatchObject({ code: 0, stdout: expect.stringContaining(line) });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await repo.rules()).toEqual(['version-mismatch']);
  repo.edit(TRIAGE, 'create_issue: { effect: write, version: 1 }', line);
  expect(await repo.rules()).toEqual([]);
});

test.each([
  ["The repository's name., schema: {", 'Its name., schema: {', '1.0.0'],
  ["The repository's name., schema: {", '$& maxLength: 9,', '2.0.0'],
])('a second change writes nothing when one contract pins the input that changed (%#)', async (from, to, version) => {
  const repo = repository();
  repo.edit('contracts/forge/openapi.yaml', from, to);
  await repo.run('change');
  repo.commit();
  await repo.run('change');
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.read(TRIAGE)).toContain(`version: ${version}`);
});

test('in a repository with no packages, a changeset for any package counts', async () => {
  const repo = repository({
    before({ top }) {
      for (const file of ['contracts/package.json', '.changeset/config.json']) fs.rmSync(path.join(top, file));
    },
  });
  repo.edit(CREATE, 'version: 1.0.0', 'version: 1.1.0\ntimeout: 9s');
  expect(await repo.rules()).toEqual(['missing-changeset']);
  repo.write('.changeset/slower.md', '---\n"@mine/sdk": minor\n---\n\nSlower.\n');
  expect(await repo.rules()).toEqual([]);
});

test('gate says that it takes no folder as its base', async () => {
  const { top: cwd } = repository();
  expect(await toolcharter(['gate', '--base', forgeExample()], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Only "toolcharter diff" takes a folder'),
  });
});

test("a contract's pin raises the contract, and not the Tool Specs that it shares", async () => {
  const repo = repository();
  repo.edit(TRIAGE, 'owner: tester, repo: demo', 'owner: tester');
  await repo.run('change');
  expect(repo.read(TRIAGE)).toContain('version: 2.0.0');
  expect(repo.git('diff', '--name-only').trim()).toBe(TRIAGE);
  expect(await repo.rules()).toEqual([]);
});

test('raising a version keeps every other byte', async () => {
  const repo = repository();
  const text =
    `\ufeff# version: 1.0.0\n${repo.read(CREATE).replace('version: 1.0.0', "version:   '1.0.0' # was 1.0.0").replace('Open one', 'Opén one')}`.replaceAll(
      '\n',
      '\r\n',
    );
  repo.write(CREATE, text);
  await repo.run('change');
  expect(repo.read(CREATE)).toBe(text.replace("'1.0.0'", "'1.0.1'"));
});

test('a lowered version fails the gate', async () => {
  const repo = repository({ before: ({ edit }) => edit(CREATE, '1.0.0', '1.10.0') });
  repo.edit(CREATE, '1.10.0', '1.9.0');
  expect(await repo.rules()).toContain('version-not-raised');
});

test('a tool with no entry is rejected, and change writes nothing', async () => {
  const repo = repository();
  repo.edit(TRIAGE, / {2}create_issue.*\n/, '');
  expect(await repo.rules()).toEqual(['no-contract-entry']);
  expect((await repo.run('change')).code).toBe(1);
  expect(repo.changesets()).toEqual([]);
});

test('a spec that does not compile is an error, not a removed tool', async () => {
  const repo = repository();
  repo.edit(CREATE, 'createIssue', 'createIsue');
  expect(await repo.run('diff')).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('createIssue') });
});

test('what the base gained after the branch left it does not count', async () => {
  const repo = repository();
  repo.git('switch', 'main');
  loosen(repo);
  repo.commit();
  repo.git('switch', 'work');
  expect(await repo.bump()).toBe('none');
});

test('contracts that the base lacks are all new', async () => {
  const repo = repository({ before: ({ top }) => fs.rmSync(path.join(top, 'contracts'), { recursive: true }) });
  fs.cpSync(forgeExample(), repo.top, { recursive: true });
  expect(JSON.parse((await repo.run('diff', '--format', 'json')).stdout).widenings).toHaveLength(8);
  await repo.run('change');
  expect(await repo.rules()).toEqual([]);
});

test("an adapter's imports are read at the base too", async () => {
  const repo = repository({
    before({ edit, write }) {
      edit('contracts/forge/tools/list_commits.yaml', /^http:.*/ms, 'adapter: commits.ts\n');
      write('commits.ts', "export { default } from './shared.ts';");
      write('shared.ts', 'export default () => [];');
    },
  });
  expect(await repo.bump()).toBe('none');
  repo.edit('shared.ts', '[]', '[1]');
  expect((await repo.run('diff')).stdout).toContain('the code of its adapter changed');
});

test('the base can be a contracts folder, or the folder that holds one', async () => {
  const [cwd, old] = [forgeExample(), forgeExample()];
  fs.writeFileSync(path.join(cwd, TRIAGE), fs.readFileSync(path.join(cwd, TRIAGE), 'utf8').replace(/never.*/, ''));
  for (const base of [old, path.join(old, 'contracts')]) {
    expect(JSON.parse((await toolcharter(['diff', '--base', base, '--format', 'json'], { cwd })).stdout)).toMatchObject(
      {
        bump: 'minor',
        widenings: [{ kind: 'never-removed', contract: 'triage' }],
      },
    );
  }
  expect((await toolcharter(['diff', '--base', folderWith()], { cwd })).code).toBe(2);
});

test.each(['origin/main', 'main'])('a shallow clone gets a command that makes --base %s work', async (base) => {
  const repo = repository();
  loosen(repo);
  repo.commit();
  const cwd = folderWith();
  gitIn(cwd)('clone', '--depth', '1', '--branch', 'work', pathToFileURL(repo.top).href, '.');
  const { code, stderr } = await toolcharter(['gate', '--base', base], { cwd });
  expect(code).toBe(2);
  gitIn(cwd)(.../git (fetch --unshallow.*)/.exec(stderr)[1].split(' '));
  expect((await toolcharter(['diff', '--base', base], { cwd })).stdout).toContain('A minor release');
});

test('a ref that does not exist, or looks like an option, is named', async () => {
  const { top: cwd } = repository();
  for (const base of ['mian', '--all']) {
    expect(await toolcharter(['diff', `--base=${base}`], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`no branch, tag or commit "${base}"`),
    });
  }
});

test('the contracts folder can be the top of its repository', async () => {
  const cwd = path.join(forgeExample(), 'contracts');
  const git = gitIn(cwd);
  git('init', '-b', 'main');
  git('add', '-A');
  git('commit', '-m', 'Start');
  fs.appendFileSync(path.join(cwd, 'forge/tools/read_diff.yaml'), 'timeout: 9s\n');
  const run = (command) => toolcharter([command, '--base', 'main', '--dir', '.'], { cwd });
  expect((await run('change')).stdout).toMatch(/read_diff.yaml: 1.0.0 -> 1.1.0\nWrote .changeset\/toolcharter-/);
  expect((await run('gate')).code).toBe(0);
});
