import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { run } from '../src/run.ts';

export const REPOSITORY = path.resolve(import.meta.dirname, '../../..');

/** A folder that is removed when the test ends, holding the given files. */
export function folderWith(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'toolcharter-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), text);
  }
  return folder;
}

/** A temporary folder whose `contracts/` holds the forge example. */
export function forgeExample() {
  const folder = folderWith();
  for (const part of ['forge', 'prompts/change-notes.md', 'triage.contract.yaml', 'change-notes.contract.yaml']) {
    fs.cpSync(path.join(REPOSITORY, 'contracts', part), path.join(folder, 'contracts', part), { recursive: true });
  }
  return folder;
}

/** Runs the command in this process. */
export async function toolcharter(
  argv,
  { cwd, env = {}, stdin = '', now = Date.now, stop = new AbortController().signal },
) {
  const said = { stdout: '', stderr: '' };
  const into = (name) =>
    new Writable({
      write(chunk, _, done) {
        said[name] += chunk;
        done();
      },
    });
  const code = await run(argv, {
    cwd,
    env: { PATH: process.env.PATH, TOOLCHARTER_HOME: path.join(cwd, '.home'), ...env },
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout: into('stdout'),
    stderr: into('stderr'),
    now,
    version: '0.1.0',
    dist: path.join(REPOSITORY, 'apps/toolcharter/dist'),
    stopSignal: () => stop,
    onReload() {},
  });
  return { code, ...said };
}
