import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { compile, diskFiles } from '@toolcharter/compiler';
import { catalogOf } from '@toolcharter/runtime';

export const TOOLCHARTER = path.resolve(import.meta.dirname, '../../../toolcharter/bin/toolcharter.js');

/** Generates all three packages for one contract into `out`, and returns a `Setting` without its environment. */
export async function generateAll(root, contract, out) {
  const generated = {};
  for (const kind of ['sdk', 'cli', 'agent-tools']) {
    generated[kind] = path.join(out, kind);
    await promisify(execFile)(
      process.execPath,
      [TOOLCHARTER, 'generate', kind, '--contract', contract, '--out', generated[kind]],
      { cwd: root },
    );
  }
  return { contract, root, generated, catalog: catalogOf(compile('contracts', diskFiles(root)).manifest, contract) };
}
