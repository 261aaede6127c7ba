import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build, transform } from 'esbuild';

/**
 * Builds the runtime that a generated CLI carries. It is CommonJS, which starts sooner, and split, so that a call reads
 * only the code that it runs. esbuild splits only ES modules, so each piece is converted afterwards.
 */
export default async function buildCli({ root, dist, external }) {
  const front = path.dirname(createRequire(import.meta.url).resolve('@toolcharter/fronts/cli'));
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [path.join(front, 'program.ts'), path.join(front, 'opencli.ts')],
    outdir: path.join(dist, 'embed/cli'),
    outExtension: { '.js': '.cjs' },
    chunkNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    write: false,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    mainFields: ['module', 'main'],
    logLevel: 'warning',
    external,
  });
  fs.mkdirSync(path.join(dist, 'embed/cli'), { recursive: true });
  for (const { path: file, text } of outputFiles) {
    const required = text.replace(/\bimport\(("\.\/[^"]+\.cjs")\)/g, 'Promise.resolve(require($1))');
    const { code } = await transform(required, {
      format: 'cjs',
      platform: 'node',
      minifyWhitespace: true,
      lineLimit: 200,
    });
    fs.writeFileSync(file, `"use strict";${code}`);
  }
  return outputFiles.map((file) => file.path);
}
