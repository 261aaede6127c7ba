import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, onTestFinished, test } from 'vitest';
import { compile, diskFiles, FORMAT_SCHEMAS, LIMITS, memoryFiles } from '../src/index.ts';
import { compileShop, places, SHOP } from './project.ts';

const clean = JSON.stringify(compileShop().manifest);
const DESK = 'contracts/desk.contract.yaml';

function onDisk(more = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'compiler-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries({ ...SHOP, ...more })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

test.each([
  ['a byte order mark', (path, text) => [path, `\ufeff${text}`]],
  ['CRLF', (path, text) => [path, text.replaceAll('\n', '\r\n')]],
  ['comments and document marks', (path, text) => [path, `# Note\n---\n${text}...\n# End`]],
  ['a closing ---', (path, text) => [path, `${text}---\n`]],
  ['.yml', (path, text) => [path.replace('.yaml', '.yml'), text.replace('openapi.yaml', 'openapi.yml')]],
  ['quoting', (path, text) => [path, text.replace('version: 1.0.0', `"version": '1.0.0'`)]],
  ['an empty input', (path, text) => [path, text.replace('shop: {}', 'shop:')]],
  [
    'anchors and merge keys',
    (path, text) => [
      path,
      text
        .replace('{ effect: read,', '&entry { effect: read,')
        .replace('{ effect: write, version: 1 }', '{ <<: *entry, effect: write }'),
    ],
  ],
])('%s: the same manifest', (_, save) => {
  const compilation = compile(
    'contracts',
    memoryFiles(Object.fromEntries(Object.entries(SHOP).map((each) => save(...each)))),
  );
  expect(compilation.findings).toEqual([]);
  expect(JSON.stringify(compilation.manifest)).toBe(clean);
});

test('text that YAML reads as a number keeps its spelling, and a tagged date is text', () => {
  const { manifest } = compileShop('openapi.yaml', '[open, all]', '[open, all, 1.10, 007, !!timestamp 2020-01-02]');
  const { status } = manifest.contracts.desk.tools.list_orders.inputSchema.properties;
  expect(status.enum).toEqual(['open', 'all', '1.10', '007', '2020-01-02']);
});

test("another program's YAML tag is named as the cause", () => {
  const [finding] = compileShop('service.yaml', 'baseUrl: ', 'baseUrl: !Sub ').findings;
  expect(finding).toMatchObject({ line: 4, message: expect.stringContaining('YAML tag') });
});

test('positions hold with a byte order mark and CRLF', () => {
  const text = `\ufeff${SHOP[DESK].replace('format', 'formt').replace('TIMEOUT', 'TIMEOT').replaceAll('\n', '\r\n')}`;
  expect(places(compileShop('', '', '', { [DESK]: text }))).toEqual([
    'invalid-file desk.contract.yaml:1:1',
    'invalid-file desk.contract.yaml:11:3',
  ]);
});

test('the manifest is the same however the folder is named', () => {
  const folder = onDisk();
  for (const [cwd, dir] of [
    [folder, './contracts/'],
    [tmpdir(), join(folder, 'contracts')],
    [join(folder, 'contracts'), '.'],
    [join(folder, 'contracts/store'), '..'],
  ]) {
    const { findings, manifest } = compile(dir, diskFiles(cwd));
    expect([findings, JSON.stringify(manifest)]).toEqual([[], clean]);
  }
});

const bomb = Array.from(
  { length: 12 },
  (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(9)}]`,
).join('\n');

test.each([
  ['UTF-16', Buffer.from(`\ufeff${SHOP[DESK]}`, 'utf16le'), 'UTF-16'],
  ['Latin-1', Buffer.from(SHOP[DESK].replace('slow', 'lénto'), 'latin1'), 'not UTF-8'],
  ['nothing', '# Soon.\n', 'empty'],
  ['a list', '- a\n', 'must be a mapping'],
  ['deep nesting', `a: ${'['.repeat(100_000)}`, '200 levels'],
  ['aliases that multiply', `a0: &a0 [x]\n${bomb}`, '1,000,000 values'],
  ['an alias inside its anchor', 'a: &a [*a]', 'never ends'],
])('a file of %s is refused by name', (_, content, words) => {
  const { findings, broken } = compile('contracts', diskFiles(onDisk({ [DESK]: content })));
  expect(findings).toMatchObject([{ rule: 'invalid-file', file: DESK, message: expect.stringContaining(words) }]);
  expect(broken.contracts).toEqual(['desk']);
});

test('a description past a limit is refused', () => {
  const API = 'contracts/store/openapi.yaml';
  const folder = onDisk();
  truncateSync(join(folder, API), LIMITS.descriptionBytes + 1);
  expect(compile('contracts', diskFiles(folder)).findings).toMatchObject([
    { file: API, message: expect.stringContaining('128 MiB') },
  ]);
  const deep = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  expect(compileShop('', '', '', { [API]: deep }).findings).toMatchObject([
    { file: API, message: expect.stringContaining('200 levels') },
  ]);
});

test('a link does not lead a build out of the contracts folder', () => {
  const folder = onDisk({
    'outside.yaml': 'type: object',
    'contracts/store/openapi.yaml': SHOP['contracts/store/openapi.yaml'].replace(
      '#/components/schemas/NewOrder',
      'linked.json',
    ),
  });
  symlinkSync(join(folder, 'outside.yaml'), join(folder, 'contracts/store/linked.json'));
  symlinkSync(join(folder, 'outside.yaml'), join(folder, 'contracts/till.contract.yaml'));
  symlinkSync('..', join(folder, 'contracts/store/loop'));
  const { findings } = compile('contracts', diskFiles(folder));
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('leads outside'),
    expect.stringContaining('leads outside'),
  ]);
});

test.each(Object.entries(FORMAT_SCHEMAS))('the published schema of a %s is valid draft-07', (_, schema) => {
  expect(new Ajv().validateSchema(JSON.parse(JSON.stringify(schema)))).toBe(true);
});
