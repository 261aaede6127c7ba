import { posix } from 'node:path';
import { isUnder } from '../files.ts';
import type { Gathered } from './gather.ts';

/** Where a description's files go. */
export interface Stored {
  entry: string;
  files: Map<string, Buffer>;
}

function commonFolder(paths: string[]): string {
  let folder = posix.dirname(paths[0] as string);
  while (!paths.every((path) => isUnder(folder, path))) folder = posix.dirname(folder);
  return folder;
}

/**
 * Lays a description out in a service's folder: one file as `openapi.yaml` or `openapi.json`, several under `openapi/`
 * as they lay before, so that their references hold. `stated` is where the service file says that it is now.
 */
export function layOut({ entry, files }: Gathered, folder: string, stated: string | undefined): Stored {
  const bytes = files.get(entry) as Buffer;
  const name = posix.basename(entry);
  // A file that refers to itself by name must keep that name.
  if (files.size === 1 && !bytes.includes(`${name}#/`)) {
    const json = /^\ufeff?\s*\{/.test(bytes.toString('utf8', 0, 1000));
    const stays = stated !== undefined && isUnder(folder, stated) && stated.endsWith('.json') === json;
    const path = stays ? stated : posix.join(folder, json ? 'openapi.json' : 'openapi.yaml');
    return { entry: path, files: new Map([[path, bytes]]) };
  }
  const common = commonFolder([...files.keys()]);
  const place = (path: string): string => posix.join(folder, 'openapi', posix.relative(common, path));
  return { entry: place(entry), files: new Map([...files].map(([path, content]) => [place(path), content])) };
}

/** A description whose files are all in the contracts folder stays where it is. `root` is that folder, absolute. */
export function inPlace({ entry, files, url }: Gathered, dir: string, root: string | undefined): Stored | undefined {
  if (url || root === undefined || ![...files.keys()].every((path) => isUnder(root, path))) return undefined;
  return { entry: posix.join(dir, posix.relative(root, entry)), files: new Map() };
}
