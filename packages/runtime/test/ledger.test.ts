import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fileLedger, memoryLedger } from '../src/index.ts';

const entry = (revision, more) => ({ format: 1, id: 'ab12', revision, state: 'sending', ...more });

function folder() {
  const made = fs.mkdtempSync(path.join(os.tmpdir(), 'ledger-'));
  onTestFinished(() => fs.rmSync(made, { recursive: true }));
  return made;
}

describe.each([
  ['memory', () => memoryLedger()],
  ['file', () => fileLedger(folder())],
])('the %s ledger', (_, make) => {
  test('lets exactly one of many claims win', async () => {
    const ledger = make();
    const won = await Promise.all(
      Array.from({ length: 20 }, (_, index) => ledger.swap('ab12', undefined, entry(`r${index}`))),
    );
    expect(won.filter(Boolean)).toHaveLength(1);
    expect((await ledger.read('ab12')).revision).toBe(`r${won.indexOf(true)}`);
  });

  test('changes and removes an entry only from its current revision', async () => {
    const ledger = make();
    await ledger.swap('ab12', undefined, entry('r1'));
    expect(await ledger.swap('ab12', 'r0', undefined)).toBe(false);
    expect(await ledger.swap('ab12', 'r1', entry('r2', { data: 2n ** 60n }))).toBe(true);
    expect(await ledger.list()).toEqual([entry('r2', { data: 2n ** 60n })]);
    expect(await ledger.swap('ab12', 'r2', undefined)).toBe(true);
    expect(await ledger.list()).toEqual([]);
  });
});

test('a line cut short by a crash changes nothing', async () => {
  const home = folder();
  await fileLedger(home).swap('ab12', undefined, entry('r1'));
  fs.appendFileSync(`${home}/ab/ab12.jsonl`, '\n{"format":1,"expected":"r1","next":{"id"');
  expect(await fileLedger(home).swap('ab12', 'r1', entry('r2'))).toBe(true);
  expect(fs.statSync(`${home}/ab/ab12.jsonl`).mode & 0o777).toBe(0o600);
});

test('a long record is changed like any other', async () => {
  const ledger = fileLedger(folder());
  const data = 'é'.repeat(100_000);
  expect(await ledger.swap('ab12', undefined, entry('r1', { data }))).toBe(true);
  expect(await ledger.swap('ab12', undefined, entry('r2', { data }))).toBe(false);
  expect(await ledger.swap('ab12', 'r1', entry('r3'))).toBe(true);
  expect(await ledger.swap('ab34', 'r1', entry('r4'))).toBe(false);
});

test('records that expired long ago are swept away, and unknown ones never', async () => {
  const home = folder();
  const ledger = fileLedger(home);
  const random = vi.spyOn(Math, 'random').mockReturnValue(0.5);
  onTestFinished(() => random.mockRestore());
  await ledger.swap('ab01', undefined, entry('r1', { id: 'ab01', state: 'unknown' }));
  await ledger.swap('ab02', undefined, entry('r1', { id: 'ab02', state: 'done', expiresAt: 1 }));
  for (const id of ['ab01', 'ab02']) fs.utimesSync(`${home}/ab/${id}.jsonl`, 1, 1);
  random.mockReturnValue(0);
  await ledger.swap('ab12', undefined, entry('r1'));
  await vi.waitFor(() => expect(fs.readdirSync(`${home}/ab`).sort()).toEqual(['ab01.jsonl', 'ab12.jsonl']), 20_000);
});

test('a record of a later format is refused, not read as absent', async () => {
  const home = folder();
  fs.mkdirSync(`${home}/ab`);
  fs.writeFileSync(`${home}/ab/ab12.jsonl`, '{"format":2}\n');
  await expect(fileLedger(home).read('ab12')).rejects.toMatchObject({ reason: 'MISCONFIGURED' });
});
