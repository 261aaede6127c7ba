import { execFile } from 'node:child_process';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { folderWith, toolcharter } from '../toolcharter.ts';
import { DEPOT, startDepot } from './depot.ts';

/** Runs a program to its end, whatever its exit code. */
export function execute(program, args, options) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
    child.stdin.end();
  });
}

/** The depot's generated CLI on the PATH, inside a package of ES modules, and its service. */
export async function generatedDepot(...flags) {
  const cwd = folderWith({ ...DEPOT, 'package.json': '{"type":"module"}' });
  const generated = await toolcharter(['generate', 'cli', '--out', 'generated', ...flags], { cwd });
  expect(generated).toMatchObject({ code: 0, stderr: '' });
  const depot = await startDepot();
  onTestFinished(depot.close);
  const out = path.join(cwd, 'generated');
  const env = { ...depot.env, HOME: cwd, TOOLCHARTER_HOME: `${cwd}/.home`, PATH: `${out}/bin:${process.env.PATH}` };
  return { ...depot, cwd, out, env, sh: (script) => execute('sh', ['-c', script], { cwd, env }) };
}
