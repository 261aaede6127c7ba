import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { generateCli } from '@toolcharter/codegen/cli';
import { catalogOf } from '@toolcharter/runtime';
import { openCatalog, packCatalog } from '@toolcharter/runtime/commands';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from '../toolcharter.ts';
import { REPORT } from './depot.ts';
import { execute, generatedDepot } from './generated.ts';
import { manifest } from './in-process.ts';

/** The depot with this many copies of one tool, in groups of ten. */
function enlarged(count) {
  const { depot } = manifest.contracts;
  const tools = Array.from({ length: count }, (_, n) => ({
    ...depot.tools.get_parcel,
    name: `get_${n}`,
    command: [`group-${Math.floor(n / 10)}`, `get-${n}`],
  }));
  return {
    ...manifest,
    contracts: { depot: { ...depot, tools: Object.fromEntries(tools.map((tool) => [tool.name, tool])) } },
  };
}

test('bin.js runs from anywhere, with its adapters and its lazily loaded parts', async () => {
  const { out, env } = await generatedDepot('--contract', 'depot');
  const moved = `${folderWith()}/a folder #1`;
  fs.renameSync(out, moved);
  const run = async (line) =>
    (await execute(process.execPath, [`${moved}/bin.js`, ...line.split(' ')], { env })).stdout;
  expect(JSON.parse(await run('weigh --id 2')).data).toEqual({ grams: 2000 });
  expect(await run('parcels get --id 2 --fields id --format csv')).toBe('id\n2\n');
  expect(await run('parcels get --id 2 --fields id --human')).toBe('id  2\n');
  expect(parse(await run('auth status --format yaml')).data[0].set).toBe(true);
});

test('megabytes arrive whole through a slow pipe, and a closed pipe is quiet', async () => {
  const { sh } = await generatedDepot();
  expect(JSON.parse((await sh('depot report whole | (sleep 0.3; cat)')).stdout).data === REPORT).toBe(true);
  expect(await sh('(depot report whole; echo $? >&2) | head -c 6')).toMatchObject({ stdout: '{"ok":', stderr: '0\n' });
});

test("each command's example runs in a shell", async () => {
  const { sh, cwd } = await generatedDepot();
  fs.writeFileSync(`${cwd}/FILE`, 'content');
  const { commands } = JSON.parse((await sh('depot --help --format json')).stdout).data;
  expect(commands).toHaveLength(10);
  for (const { command } of commands) {
    const { example } = JSON.parse((await sh(`depot ${command.join(' ')} --help --format json`)).stdout).data;
    expect([example, (await sh(example)).code]).toEqual([example, 0]);
  }
});

test('an interrupted write says that it may have happened', async () => {
  const { out, env, requests } = await generatedDepot();
  const child = spawn(process.execPath, [`${out}/depot.js`, 'parcels', 'create', '--name', 'hang', '--yes'], { env });
  await vi.waitFor(() => expect(requests).toHaveLength(1), 30_000);
  child.kill('SIGINT');
  const [printed, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
  expect([code, JSON.parse(printed.join('')).error.code]).toEqual([10, 'OUTCOME_UNKNOWN']);
});

test('finding one tool among thousands reads a few kilobytes', () => {
  const file = Buffer.from(packCatalog(catalogOf(enlarged(12_000), 'depot')));
  let bytes = 0;
  const catalog = openCatalog((start, length) => {
    bytes += length;
    return file.subarray(start, start + length);
  });
  expect(catalog.tool(catalog.command(['group-700', 'get-7001']).tool).name).toBe('get_7001');
  expect(bytes).toBeLessThan(20_000);
  expect(catalog.names().filter((name) => catalog.tool(name)?.name !== name)).toEqual([]);
  expect([catalog.tool('constructor'), catalog.schema('none')]).toEqual([undefined, undefined]);
});

test.each([
  ['a small contract', () => manifest, 'depot parcels create --name <string>'],
  ['thousands of tools', () => enlarged(12_000), 'There are 12000 commands'],
])('the skill for %s is valid and small', (_, manifestOf, says) => {
  const text = generateCli(manifestOf(), { adapters: [] }).get('skills/depot/SKILL.md');
  const head = parse(text.split('---')[1]);
  expect(head).toEqual({ name: 'depot', description: expect.any(String), metadata: { version: '1.2.0' } });
  expect(head.description).toContain('Track parcels: send them --- and "find" them.');
  expect(head.description.length).toBeLessThanOrEqual(1024);
  expect(text).toContain(says);
  expect(text.length).toBeLessThan(12_000);
});

test("the reference has every command, and a description's markup stays text", () => {
  const text = generateCli(manifest, { adapters: [] }).get('reference/depot.md');
  expect(text.match(/^### /gm)).toHaveLength(10);
  expect(text).toContain(
    '| `--name` | `string` | required; length at most 40 | What \\<b\\>it\\</b\\> is \\| called. |',
  );
});
