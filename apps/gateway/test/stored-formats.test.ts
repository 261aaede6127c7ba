import fs from 'node:fs';
import { expect, test } from 'vitest';
import { revoke } from '../src/index.ts';
import { expectFormat1, FORMAT_1 } from './format-1.ts';
import { newFolder, startRig } from './rig.ts';

test('state on disk in format 1 opens', async () => {
  const home = newFolder();
  fs.cpSync(`${FORMAT_1}/disk/home`, home, { recursive: true });
  expect(await expectFormat1('disk', { home })).toEqual(['pay OK', ...Array(4).fill('pay NOT_CONFIRMED')]);
});

test('a revocation of a later format is refused, not read as absent', async () => {
  const { options, agent } = await startRig();
  await revoke({ token: agent.token }, options);
  const folder = `${options.home}/gateway/revocations`;
  const file = fs.readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.jsonl'));
  fs.writeFileSync(`${folder}/${file}`, '{"format":2}\n');
  expect((await agent.call('list_payments')).error.code).toBe('MISCONFIGURED');
});
