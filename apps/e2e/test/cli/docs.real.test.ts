import path from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../../../bench/src/install.ts';
import { runPage } from './page.ts';

test("the OpenCLI page's example runs", async () => {
  const tools = path.join(installed('@jackwener/opencli', '1.8.7'), '../../.bin');
  const { stdout, placed } = await runPage('opencli.md', tools);
  expect(stdout).toContain('"status": "open"');
  expect(placed).toMatchObject([{ item: 'Oolong' }]);
});
