import fs from 'node:fs';
import path from 'node:path';
import { diff, parseChangeset, type Release, raisesFor, teamPackages } from '@toolcharter/checker/diff';
import type { Compilation } from '@toolcharter/compiler';
import type { Host } from '../command.ts';
import { compileBase } from './base.ts';
import { filesAt, type MergeBase, shellWord } from './git.ts';

/** The nearest `.changeset` from the contracts up to the top of the repository, or else the place for one. */
function changesetFolderOf(dir: string, top: string, host: Host): string {
  const isTop = (folder: string): boolean => fs.realpathSync(path.resolve(host.cwd, folder)).length <= top.length;
  const beside = isTop(dir) ? dir : path.posix.join(dir, '..');
  for (let folder = beside; ; folder = path.posix.join(folder, '..')) {
    if (fs.existsSync(path.resolve(host.cwd, folder, '.changeset'))) return path.posix.join(folder, '.changeset');
    if (isTop(folder)) return path.posix.join(beside, '.changeset');
  }
}

/** What this branch changes since it left `ref`, and what it has done towards releasing that. */
export function releaseOf(now: Compilation, ref: string, fork: MergeBase, host: Host): Release {
  const { dir, files } = now;
  const baseFiles = filesAt(fork, dir, host);
  const base = compileBase(dir, baseFiles, now, host);
  const changes = diff(base, now);
  const changesetFolder = changesetFolderOf(dir, fork.top, host);
  const earlier = new Set(baseFiles.list(changesetFolder));
  const added = files
    .list(changesetFolder)
    .filter(
      (file) =>
        !earlier.has(file) &&
        path.posix.dirname(file) === changesetFolder &&
        /\/(?!\.|readme\.md$)[^/]+\.md$/i.test(file),
    )
    .map((file) => parseChangeset(file, files.read(file) ?? ''));

  const packages = teamPackages(now, changesetFolder);
  const remedy = `toolcharter change --base ${shellWord(ref)}${dir === 'contracts' ? '' : ` --dir ${shellWord(dir)}`}`;
  return { diff: changes, raises: raisesFor(changes, base, now), packages, added, changesetFolder, remedy };
}
