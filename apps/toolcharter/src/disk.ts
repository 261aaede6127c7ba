import fs from 'node:fs';
import path from 'node:path';

/** Every file under a folder with its bytes, in order, named by its path there with `prefix` as the folder's name. */
export function filesUnder(folder: string, prefix: string): [string, Uint8Array][] {
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort()
    .map((file) => [`${prefix}/${path.relative(folder, file).replaceAll(path.sep, '/')}`, fs.readFileSync(file)]);
}

/** Whether there is a file with exactly this content. */
export function holds(file: string, content: string | Uint8Array): boolean {
  const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && fs.readFileSync(file).equals(Buffer.from(content));
}

/** The mode of a new file, which is executable if it starts as a script does, or is bytes under a bare name. */
export function modeOf(content: string | Uint8Array, file?: string): number {
  const runs = typeof content === 'string' ? content.startsWith('#!') : file !== undefined && !file.includes('.');
  return runs ? 0o777 : 0o666;
}
