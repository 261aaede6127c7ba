import path from 'node:path';
import { exitCodeOf } from '@toolcharter/runtime';
import { expect } from 'vitest';
import { installed } from '../../../bench/src/install.ts';
import { execute } from '../../../toolcharter/test/cli/generated.ts';
import { NO_SUCH_TOOL } from './front.ts';
import { testFronts } from './through.ts';

const main = path.join(installed('@jackwener/opencli', '1.8.7'), 'dist/src/main.js');
let installing;

async function open({ contract, generated, catalog, env }) {
  const shared = { PATH: process.env.PATH, HOME: path.dirname(generated.cli), CI: '1', npm_config_offline: 'true' };
  const opencli = (...args) => execute(process.execPath, [main, ...args], { env: { ...shared, ...env } });
  installing ??= opencli('plugin', 'install', `file://${generated.cli}/opencli/${contract}`);
  expect(await installing).toMatchObject({ code: 0 });
  let said = '';
  return {
    async call(tool, input, confirm) {
      const name = catalog.tool(tool)?.command.join('-') ?? tool;
      const flags = [`--input=${JSON.stringify(input)}`, `--yes=${confirm}`, '--envelope', '--format=json'];
      const { code, stdout, stderr } = await opencli(contract, name, ...flags);
      said += stderr;
      if (stderr.includes(`unknown command '${name}'`)) return NO_SUCH_TOOL;
      const envelope = JSON.parse(stdout);
      expect(code).toBe(exitCodeOf(envelope));
      return envelope;
    },
    said: () => said,
    close: async () => {},
  };
}

testFronts([{ name: 'OpenCLI', open }]);
