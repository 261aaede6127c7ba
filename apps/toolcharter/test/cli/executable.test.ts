import fs from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith } from '../toolcharter.ts';
import { execute, generatedDepot } from './generated.ts';

test('the executable runs alone, with no Node on the PATH', async () => {
  const { out, env } = await generatedDepot('--executable');
  const alone = `${folderWith()}/depot`;
  fs.renameSync(`${out}/depot`, alone);
  fs.rmSync(out, { recursive: true });
  const run = (line) => execute(alone, line.split(' '), { env: { ...env, PATH: '' } });
  expect(await run('--version')).toEqual({ code: 0, stdout: '1.2.0\n', stderr: '' });
  expect(await run('weigh --id 2 --format csv')).toEqual({ code: 0, stdout: 'grams\n2000\n', stderr: '' });
  expect((await run('parcels create --name box')).code).toBe(9);
});
