import { posix } from 'node:path';
import { LIMITS } from '../limits.ts';
import { readDescription } from '../openapi/index.ts';
import { ANOTHER_FILE } from '../openapi/references.ts';
import { ImportError, MissingFile, tooLarge } from './error.ts';

/** A description's files as they were found, byte for byte. */
export interface Gathered {
  /** The path of the file that refers to the others. Paths are absolute, with forward slashes. */
  entry: string;
  files: Map<string, Buffer>;
  /** Where `entry` was served from, for an import by URL. */
  url?: URL;
  /** Files that a `$ref` names and that could not be had, each with the reason. */
  missed: string[];
}

/** Where the files that a description refers to come from. It rejects with a `MissingFile` for one that it cannot give. */
export type Loader = (path: string) => Promise<Buffer>;

const MOST_FILES = 10_000;
const AT_ONCE = 8;

/** Collects every file that a description reaches by a relative `$ref`. */
export async function gather(entry: string, bytes: Buffer, load: Loader): Promise<Gathered> {
  const gathered: Gathered = { entry, files: new Map([[entry, bytes]]), missed: [] };
  if (!ANOTHER_FILE.test(bytes.toString())) return gathered;
  const held = { read: (path: string) => gathered.files.get(path)?.toString(), list: () => [] };
  const tried = new Set([entry]);
  let total = bytes.length;
  // Each round finds the files that the last round's files refer to.
  for (;;) {
    const reached = readDescription(entry, held, { root: '/' }).description?.files() ?? [];
    const waiting = reached.filter((path) => !tried.has(path));
    if (waiting.length === 0) return gathered;
    for (const path of waiting) tried.add(path);
    if (tried.size > MOST_FILES)
      throw new ImportError(`The description has more than ${MOST_FILES} files, which is the limit.`);
    const work = async (): Promise<void> => {
      for (let path = waiting.shift(); path && total <= LIMITS.descriptionBytes; path = waiting.shift()) {
        try {
          const content = await load(path);
          total += content.length;
          gathered.files.set(path, content);
        } catch (error) {
          if (!(error instanceof MissingFile)) throw error;
          gathered.missed.push(`${posix.relative(posix.dirname(entry), path)} was not stored: ${error.message}`);
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (total > LIMITS.descriptionBytes) throw tooLarge();
  }
}
