import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { REPOSITORY } from '../toolcharter.ts';

/** What strict `tsc` says about these files of a folder, with declarations checked and neither DOM nor Node types. */
export function typeErrors(folder, files, options = {}) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: false,
    module: 'nodenext',
    lib: ['es2022'],
    types: [],
    ...options,
  };
  fs.writeFileSync(path.join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  return new Promise((resolve) => {
    execFile(path.join(REPOSITORY, 'node_modules/.bin/tsc'), ['-p', '.'], { cwd: folder }, (error, stdout) =>
      resolve(error ? stdout || error.message : stdout),
    );
  });
}
