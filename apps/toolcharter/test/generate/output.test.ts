import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { forgeExample, toolcharter } from '../toolcharter.ts';

function project(files = {}) {
  const cwd = forgeExample();
  const at = (file) => path.join(cwd, 'out', file);
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    fs.writeFileSync(at(file), text);
  };
  for (const [file, text] of Object.entries(files)) write(file, text);
  return {
    cwd,
    at,
    write,
    generate: (...more) => toolcharter(['generate', 'sdk', '--out', 'out', ...more], { cwd }),
    read: (file) => fs.readFileSync(at(file), 'utf8'),
    top: () => fs.readdirSync(at('.')).filter((name) => name.endsWith('.js')),
  };
}

test('without --contract there is an entry for each, and none knows of another', async () => {
  const { generate, top, read } = project();
  expect((await generate()).code).toBe(0);
  expect(top()).toEqual(['change-notes.js', 'triage.js']);
  expect(read('triage.js')).toContain('create_issue');
  expect(read('change-notes.js') + read('change-notes.d.ts')).not.toMatch(/create_?issue/i);
});

test('nothing is written while the check fails', async () => {
  const { generate, cwd, at } = project();
  const contract = path.join(cwd, 'contracts/triage.contract.yaml');
  fs.writeFileSync(contract, fs.readFileSync(contract, 'utf8').replace(/ +create_issue:.*\n/, ''));
  expect(await generate()).toMatchObject({ code: 1, stderr: expect.stringContaining('no-contract-entry') });
  expect(fs.existsSync(at('.'))).toBe(false);
});

test.each([
  [['generate', 'skd', '--out', 'out'], 'sdk'],
  [['generate', 'sdk', '--out', 'out', '--contract', 'triag'], 'triage'],
  [['generate', 'sdk', '--out', 'contracts/triage.contract.yaml'], 'must be a folder'],
])('%j says what would be right', async (argv, words) => {
  expect(await toolcharter(argv, project())).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test('generating again removes only what was generated', async () => {
  const { generate, top, read, write } = project({ 'mine.js': 'mine' });
  await generate();
  write('runtime/notes.txt', 'notes');
  expect((await generate('--contract', 'triage')).code).toBe(0);
  expect(top()).toEqual(['index.js', 'mine.js']);
  expect([read('mine.js'), read('runtime/notes.txt')]).toEqual(['mine', 'notes']);
});

test('files that a build cache restored over another run are all still known', async () => {
  const { generate, top, at } = project();
  await generate('--contract', 'triage');
  fs.renameSync(at('.'), at('../cache'));
  await generate();
  fs.cpSync(at('../cache'), at('.'), { recursive: true });
  expect((await generate()).code).toBe(0);
  expect(top()).toEqual(['change-notes.js', 'triage.js']);
});

test("someone's own file in the way stops the run", async () => {
  const { generate, read, at } = project({ 'index.js': 'mine' });
  expect(await generate('--contract', 'triage')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('index.js'),
  });
  expect([fs.readdirSync(at('.')), read('index.js')]).toEqual([['index.js'], 'mine']);
});

test.each([
  ['\uFEFF{"name":"mine","type":"module"}', 0],
  ['{"name":"mine","type":"commonjs"}', 2],
  ['{"name":', 2],
])('the package.json %s is never changed', async (text, code) => {
  const { generate, read } = project({ 'package.json': text });
  expect((await generate()).code).toBe(code);
  expect(read('package.json')).toBe(text);
});

test('a generated package.json that someone has added to becomes theirs', async () => {
  const { generate, read, write } = project();
  await generate();
  write('package.json', '{"type":"module","name":"mine"}');
  expect((await generate()).code).toBe(0);
  expect(read('package.json')).toContain('mine');
});
