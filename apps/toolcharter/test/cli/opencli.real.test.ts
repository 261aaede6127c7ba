import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { installed } from '../../../bench/src/install.ts';
import { PARCELS } from './depot.ts';
import { execute, generatedDepot } from './generated.ts';

test('the plugin installs and runs in OpenCLI, under our pipeline', async () => {
  const main = `${installed('@jackwener/opencli', '1.8.7')}/dist/src/main.js`;
  const { cwd, env, out, requests } = await generatedDepot();
  const opencli = (line) =>
    execute(process.execPath, [main, ...line.split(' ')], {
      cwd,
      env: { ...env, CI: '1', npm_config_offline: 'true' },
    });
  const data = async (line) => JSON.parse((await opencli(`depot ${line} -f json`)).stdout);
  const failed = async (line) => {
    const { code, stderr } = await opencli(`depot ${line}`);
    return { exit: code, ...parse(stderr).error };
  };

  expect(await opencli(`plugin install file://${out}/opencli/depot`)).toMatchObject({ code: 0 });
  expect((await opencli('depot --help')).stdout).toMatch(/parcels-create.*\[write\]/);
  expect(await data('parcels-get --id 1')).toEqual(PARCELS[0]);
  expect(await data('parcels-list --all')).toEqual(PARCELS);
  expect(await data('weigh --id 2')).toEqual({ grams: 2000 });
  expect(await failed('parcels-get --id 99')).toMatchObject({
    exit: 4,
    code: 'NOT_FOUND',
    message: 'The depot says not_found.',
  });

  requests.length = 0;
  expect(await failed('parcels-create --name box')).toMatchObject({
    exit: 9,
    code: 'NOT_CONFIRMED',
    help: expect.stringContaining('--yes'),
  });
  expect(await failed('parcels-create --name box --yes false')).toMatchObject({ exit: 9 });
  expect(await failed('parcels-create --name box --yes --weight 99')).toMatchObject({
    exit: 2,
    help: expect.stringContaining('weight'),
  });
  expect(requests).toEqual([]);

  const flags = '--serial 9007199254740993 --fragile --tags ["a"] --input-trace t --line1 l --input-constructor c';
  expect(await data(`parcels-create --name box ${flags} --yes`)).toEqual({ id: '9007199254740993' });
  expect(requests.map(({ body }) => body)).toEqual([
    '{"name":"box","serial":9007199254740993,"fragile":true,"tags":["a"],"trace":"t","line_1":"l","constructor":"c"}',
  ]);
});
