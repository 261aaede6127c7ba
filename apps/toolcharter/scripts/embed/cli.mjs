// Builds the runtime that a generated CLI carries. Start-up is all that counts here: it is CommonJS, the code of a
// plain call and of help is in one file, and every other piece is read only when it is needed.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build, transform } from 'esbuild';
import { directImports } from '../direct-imports.mjs';

const ENTRIES = ['program', 'opencli'];
/** The modules that nearly every run loads. */
const COMMON = ['program', 'call', 'help'];

/** esbuild splits only ES modules, so each piece is converted afterwards, to a function that `load` runs. */
async function asFunction(text) {
  const required = text.replace(/\bimport\(("\.\/[^"]+\.cjs")\)/g, 'Promise.resolve(require($1))');
  const { code } = await transform(required, {
    format: 'cjs',
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
  });
  // The brackets make V8 compile it at once, instead of scanning it now and again when it runs.
  return `(function (module, load) {\n${code.replace(/\brequire\((?=\s*"\.\/)/g, 'load(')}})`;
}

function core(common, others) {
  return `"use strict";
const pieces = {
${common.map(([name, code]) => `"./${name}": () => ${code},\n`).join('')}
${others.map(([name]) => `"./${name}": () => require("./pieces/${name}"),\n`).join('')}};
const modules = {};
module.exports = function load(name) {
  if (!modules[name]) pieces[name]()((modules[name] = { exports: {} }), load);
  return modules[name].exports;
};
`;
}

export default async function buildCli({ root, dist, external }) {
  const front = path.dirname(createRequire(import.meta.url).resolve('@toolcharter/fronts/cli'));
  const out = path.join(dist, 'embed/cli');
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ENTRIES.map((name) => path.join(front, `${name}.ts`)),
    outdir: out,
    outExtension: { '.js': '.cjs' },
    chunkNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    write: false,
    metafile: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    mainFields: ['module', 'main'],
    logLevel: 'warning',
    external,
    plugins: [directImports(front)],
  });

  const sources = COMMON.map((name) => path.join(front, `${name}.ts`));
  const outputs = Object.entries(metafile.outputs);
  const common = new Set(
    outputs.flatMap(([file, { entryPoint = '' }]) => (sources.includes(path.resolve(root, entryPoint)) ? file : [])),
  );
  for (const file of common) {
    for (const used of metafile.outputs[file].imports)
      if (used.kind === 'import-statement' && !used.external) common.add(used.path);
  }
  const names = [...common].map((file) => path.basename(file));
  const pieces = await Promise.all(
    outputFiles.map(async (file) => [path.basename(file.path), await asFunction(file.text)]),
  );
  const others = pieces.filter(([name]) => !names.includes(name));
  const files = [
    [
      'core.cjs',
      core(
        pieces.filter(([name]) => names.includes(name)),
        others,
      ),
    ],
    ...ENTRIES.map((name) => [`${name}.cjs`, `module.exports = require("./core.cjs")("./${name}.cjs");\n`]),
    ...others.map(([name, code]) => [`pieces/${name}`, `"use strict";\nmodule.exports = ${code};\n`]),
  ];
  fs.mkdirSync(path.join(out, 'pieces'), { recursive: true });
  for (const [file, text] of files) fs.writeFileSync(path.join(out, file), text);
  return files.map(([file]) => path.join(out, file));
}
