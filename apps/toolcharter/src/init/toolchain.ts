import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import manifest from '../../package.json' with { type: 'json' };
import type { Host } from '../command.ts';
import { filesUnder } from '../disk.ts';

/** The package that gives a team's repository the `toolcharter` command. */
export const TOOLCHAIN = manifest.name;

/**
 * The running toolchain as a package tarball. However it was installed, a copy in the repository is one that every
 * clone and every workflow can install, and the very one that made the files.
 */
export function packToolchain(host: Host): Uint8Array {
  const { scripts: _scripts, devDependencies: _bundled, ...published } = manifest;
  const files = new Map<string, string | Uint8Array>([
    ['package.json', `${JSON.stringify(published, null, 2)}\n`],
    [manifest.bin.toolcharter, fs.readFileSync(path.join(host.dist, '..', manifest.bin.toolcharter))],
    ...filesUnder(host.dist, 'dist'),
  ]);
  const entries = [...files].map(([name, data]) => ({ name: `package/${name}`, data }));
  // A fixed time, so that the same toolchain always gives the same bytes.
  return gzipSync(createTar(entries, { attrs: { mtime: Date.UTC(2000, 0), mode: '755' } }));
}
