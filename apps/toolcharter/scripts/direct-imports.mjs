import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';

const IMPORT = /^import \{([^}]*)\} from '(@toolcharter\/runtime[^']*)';/gm;

/** The file that defines each value that a package's index exports. */
async function homesOf(specifier) {
  const index = createRequire(import.meta.url).resolve(specifier);
  const folder = path.dirname(index);
  const entryPoints = [...fs.readFileSync(index, 'utf8').matchAll(/from '(\.[^']+)'/g)].map(([, file]) => file);
  const options = { absWorkingDir: folder, outdir: 'unused', format: 'esm', write: false, metafile: true };
  const { outputs } = (await build({ ...options, entryPoints })).metafile;
  return new Map(
    Object.values(outputs).flatMap(({ exports, entryPoint }) =>
      exports.map((name) => [name, path.join(folder, entryPoint)]),
    ),
  );
}

/**
 * An esbuild plugin that makes the files in a folder import the runtime's modules, not its index. Splitting goes by
 * file, so through the index every piece would depend on the whole runtime.
 */
export function directImports(folder) {
  const homes = new Map();
  async function onLoad({ path: file }) {
    if (path.dirname(file) !== folder) return undefined;
    let contents = fs.readFileSync(file, 'utf8');
    for (const [statement, list, specifier] of contents.matchAll(IMPORT)) {
      if (!homes.has(specifier)) homes.set(specifier, homesOf(specifier));
      const files = await homes.get(specifier);
      const names = list
        .split(',')
        .map((name) => name.trim())
        .filter((name) => name && !name.startsWith('type '));
      const direct = names.map((name) => `import { ${name} } from ${JSON.stringify(files.get(name) ?? specifier)};`);
      contents = contents.replace(statement, () => direct.join(''));
    }
    return { contents, loader: 'ts' };
  }
  return { name: 'direct-imports', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, onLoad) };
}
