import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { type AdapterBinding, isObject, own, valueAt } from '@toolcharter/runtime';
import type { Files, ToolSource } from '../sources.ts';

// Also matches inside comments and strings, which can only add a file to the digest.
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`](\.{1,2}(?:\/[^"'`\n]*)?)["'`]/g;
const ENDINGS = ['', '.ts', '.tsx', '.mts', '.js', '.mjs', '.json', '/index.ts', '/index.js'];

/** The text of an adapter's file and of the local files that it imports, by path from `root`. */
export function adapterFiles(root: string, entry: string, files: Files): Map<string, string> {
  const texts = new Map<string, string>();
  const reached = new Set([posix.normalize(entry)]);
  for (const path of reached) {
    const text = files.read(posix.join(root, path));
    if (text === undefined) continue;
    texts.set(path, text);
    for (const [, specifier = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const target = posix.join(posix.dirname(path), specifier);
      for (const candidate of [
        ...ENDINGS.map((ending) => posix.normalize(target + ending)),
        target.replace(/\.([cm]?)js$/, '.$1ts'),
      ])
        reached.add(candidate);
    }
  }
  return texts;
}

function codeDigest(root: string, entry: string, files: Files): string {
  const hash = createHash('sha256');
  for (const [path, text] of adapterFiles(root, entry, files)) {
    // The same code has the same digest on a checkout that has Windows line endings.
    hash.update(`${path}\0${text.replace(/^\ufeff|\r(?=\n)/g, '')}\0`);
  }
  return `sha256:${hash.digest('hex').slice(0, 32)}`;
}

function manifestField(path: string, field: string, files: Files): unknown {
  try {
    return valueAt(JSON.parse(files.read(path)?.replace(/^\ufeff/, '') ?? '{}'), field);
  } catch {
    // The package manager reports a broken package.json better than we could.
    return undefined;
  }
}

// The declared version comes first, because a commit has no node_modules and a diff must compare like with like.
function packageDigest(root: string, specifier: string, files: Files): string {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
  const folders = [posix.join(root, 'packages/sdk'), root];
  const declared = folders.flatMap((folder) =>
    ['dependencies', 'devDependencies'].map((kind) => {
      const versions = manifestField(posix.join(folder, 'package.json'), kind, files);
      return isObject(versions) ? own(versions, name) : undefined;
    }),
  );
  const installed = folders.map((folder) =>
    manifestField(posix.join(folder, 'node_modules', name, 'package.json'), 'version', files),
  );
  return `${name}@${[...declared, ...installed].find((version) => typeof version === 'string') ?? 'unknown'}`;
}

/** An adapter's binding. `root` is the folder that holds the contracts folder. */
export function adapterBinding(
  adapter: NonNullable<ToolSource['adapter']>,
  uses: string[],
  root: string,
  files: Files,
): AdapterBinding {
  if (typeof adapter !== 'string') {
    return {
      kind: 'adapter',
      package: adapter.package,
      export: adapter.export ?? 'default',
      digest: packageDigest(root, adapter.package, files),
      uses,
    };
  }
  const file = posix.normalize(adapter.replaceAll('\\', '/'));
  return { kind: 'adapter', file, export: 'default', digest: codeDigest(root, file, files), uses };
}
