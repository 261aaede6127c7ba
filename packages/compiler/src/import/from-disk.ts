import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { LIMITS } from '../limits.ts';
import { MissingFile, tooLarge } from './error.ts';
import { type Gathered, gather } from './gather.ts';

async function bytesOf(file: string): Promise<Buffer> {
  const found = await stat(file).catch(() => undefined);
  if (!found) throw new MissingFile(`There is no file "${file}".`);
  if (found.isDirectory()) throw new MissingFile(`"${file}" is a folder. Name the description's main file.`);
  if (found.size > LIMITS.descriptionBytes) throw tooLarge();
  return readFile(file);
}

/** Reads a description, and the files that it refers to, from disk. `file` is absolute. */
export async function fromDisk(file: string): Promise<Gathered> {
  const bytes = await bytesOf(file);
  const { root, dir } = path.parse(file);
  const home = await realpath(dir);
  return gather(`/${file.slice(root.length).replaceAll(path.sep, '/')}`, bytes, async (wanted) => {
    const target = path.join(root, wanted);
    // What is stored gets committed, so someone else's `$ref` must not be able to pull in a key or a settings file.
    const steps = path.relative(home, await realpath(target).catch(() => target)).split(path.sep);
    if (steps.some((step) => /^\.(?!\.$)/.test(step)))
      throw new MissingFile('It is a hidden file, or in a hidden folder.');
    if (steps[0] === '..' && !/\.(json|ya?ml)$/i.test(steps.at(-1) ?? '')) {
      throw new MissingFile("It is outside the description's folder, and is not a .json, .yaml or .yml file.");
    }
    return bytesOf(target);
  });
}
