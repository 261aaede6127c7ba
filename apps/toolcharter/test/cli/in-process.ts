import { Readable, Writable } from 'node:stream';
import { compile, memoryFiles } from '@toolcharter/compiler';
import { runCli } from '@toolcharter/fronts/cli';
import { catalogOf, parseJson } from '@toolcharter/runtime';
import { openCatalog, packCatalog } from '@toolcharter/runtime/commands';
import { onTestFinished } from 'vitest';
import { folderWith } from '../toolcharter.ts';
import { DEPOT, startDepot } from './depot.ts';

export const { manifest } = compile('contracts', memoryFiles(DEPOT));
const packed = Buffer.from(packCatalog(catalogOf(manifest, 'depot')));

/** The depot's CLI in this process, with a service and a folder of its own. */
export async function depotCli(files = {}) {
  const depot = await startDepot();
  onTestFinished(depot.close);
  const cwd = folderWith(files);

  async function cli(line, { stdin = '', env = {}, terminal = false, columns = undefined } = {}) {
    const chunks = { stdout: [], stderr: [] };
    const into = (name) =>
      new Writable({
        write(chunk, _, done) {
          chunks[name].push(chunk);
          done();
        },
      });
    const code = await runCli(
      [line].flat().flatMap((part, index) => (index === 0 ? part.split(' ').filter(Boolean) : part)),
      {
        catalog: openCatalog((start, length) => packed.subarray(start, start + length)),
        cwd,
        env: { ...depot.env, TOOLCHARTER_HOME: `${cwd}/.home`, ...env },
        stdin: Object.assign(Readable.from([Buffer.from(stdin)]), { isTTY: terminal }),
        stdout: Object.assign(into('stdout'), { isTTY: terminal, columns }),
        stderr: into('stderr'),
      },
    );
    const bytes = Buffer.concat(chunks.stdout);
    return {
      code,
      bytes,
      stdout: bytes.toString(),
      stderr: Buffer.concat(chunks.stderr).toString(),
      get json() {
        return parseJson(bytes.toString());
      },
    };
  }

  return { cli, cwd, ...depot };
}
