import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Files } from '@toolcharter/compiler';
import { CommandError, type Host } from '../command.ts';
import { between } from './paths.ts';

/** The commit where this branch left its base. */
export interface MergeBase {
  commit: string;
  /** The top of the working tree. */
  top: string;
}

function git(args: string[], cwd: string, host: Host, input?: string): { ok: boolean; out: Buffer; text: string } {
  const { error, status, stdout, stderr } = spawnSync('git', args, { cwd, env: host.env, input, maxBuffer: Infinity });
  if (error) throw new CommandError(`Comparing with a base needs git, which could not be run: ${error.message}`);
  return {
    ok: status === 0,
    out: stdout,
    get text() {
      return (status === 0 ? stdout : stderr).toString().trim();
    },
  };
}

/** A ref as a shell would need it typed. */
export function shellWord(word: string): string {
  return /^[\w./@^~:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function fetchFor(ref: string, shallow: boolean): string {
  const branch = ref.replace(/^(refs\/remotes\/)?origin\//, '');
  const named = !/^[0-9a-f]{7,}$|^HEAD|[~^]/.test(ref);
  const refspec = named ? ` ${shellWord(`${branch}:${branch === ref ? '' : 'refs/remotes/origin/'}${branch}`)}` : '';
  return `git fetch${shallow ? ' --unshallow' : ''} origin${refspec}`;
}

/** Finds the merge base of a ref and HEAD, in the repository that holds a folder. */
export function mergeBase(ref: string, dir: string, host: Host): MergeBase {
  const found = git(['rev-parse', '--show-toplevel', '--is-shallow-repository'], path.resolve(host.cwd, dir), host);
  if (!found.ok)
    throw new CommandError(
      `"${dir}" is not in a git repository, so there is no "${ref}" to compare with.\n${found.text}`,
    );
  const [top = '', shallow] = found.text.split(/\r?\n/);
  const base = git(['merge-base', '--end-of-options', ref, 'HEAD'], top, host);
  if (base.ok) return { commit: base.text, top };
  if (/^(\/|\.\.?(\/|$))/.test(ref) || fs.existsSync(path.resolve(host.cwd, ref, 'contracts'))) {
    throw new CommandError(
      `"${ref}" is a path, not a branch, tag or commit. Only "toolcharter diff" takes a folder, and one that holds contracts.`,
    );
  }
  if (shallow === 'true') {
    throw new CommandError(
      `This clone is shallow, and does not reach the commit where this branch left "${ref}". Run:\n  ${fetchFor(ref, true)}\n` +
        'In GitHub Actions, give actions/checkout "fetch-depth: 0".',
    );
  }
  const exists = (name: string): boolean =>
    git(['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`], top, host).ok;
  if (!exists('HEAD'))
    throw new CommandError('This repository has no commit yet, so there is nothing to compare with.');
  if (exists(ref)) throw new CommandError(`"${ref}" and this branch have no commit in common.`);
  const remedy = exists(`origin/${ref}`)
    ? `Did you mean "origin/${ref}"?`
    : `If it is a branch of the remote, run:\n  ${fetchFor(ref, false)}`;
  throw new CommandError(`There is no branch, tag or commit "${ref}" here. ${remedy}`);
}

/** The contents of objects, from one process. One that is missing, or is no file, gives `undefined`. */
function readObjects(names: string[], top: string, host: Host): (Buffer | undefined)[] {
  const batch = git(['cat-file', '--batch', '--follow-symlinks'], top, host, names.map((name) => `${name}\n`).join(''));
  if (!batch.ok) throw new CommandError(`git could not read the base: ${batch.text}`);
  let at = 0;
  return names.map(() => {
    const start = batch.out.indexOf('\n', at) + 1;
    const [, kind, size] = /(\w+) (\d+)\n$/.exec(batch.out.toString('utf8', at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return kind === 'blob' ? batch.out.subarray(start, at - 1) : undefined;
  });
}

/** The files of a commit, under the paths that they have from the working folder. `dir` is read in one go. */
export function filesAt({ commit, top }: MergeBase, dir: string, host: Host): Files {
  // Git knows real paths, and a link may lead to the contracts folder or to the one that holds it.
  const through = (folder: string): ((file: string) => string) => {
    const place = between(top, fs.realpathSync(folder));
    return (file) => path.posix.join(place, between(folder, path.resolve(host.cwd, file)));
  };
  const [inner, outer] = [through(path.resolve(host.cwd, dir)), through(path.resolve(host.cwd, dir, '..'))];
  const inFolder = path.posix.join(dir, '/');
  const inTree = (file: string): string => (dir === '.' || `${file}/`.startsWith(inFolder) ? inner : outer)(file);

  const objects = new Map<string, string>();
  for (const entry of git(['ls-tree', '-r', '-z', '--full-tree', commit], top, host).out.toString().split('\0')) {
    const [, mode, id, file] = /^(\d+) blob (\w+)\t(.+)$/.exec(entry) ?? [];
    if (id && file) objects.set(file, mode === '120000' ? `${commit}:${file}` : id);
  }
  const under = (folder: string): string[] => {
    const prefix = inTree(folder) === '.' ? '' : `${inTree(folder)}/`;
    const inside = [...objects.keys()]
      .filter((file) => file.startsWith(prefix))
      .map((file) => file.slice(prefix.length));
    return inside
      .filter((file) => !/(^|\/)(node_modules|\.[^/]*)\//.test(file))
      .map((file) => path.posix.join(folder, file));
  };

  const contents = new Map<string, Buffer | undefined>();
  const load = (files: string[]): void => {
    const read = readObjects(
      files.map((file) => objects.get(file) as string),
      top,
      host,
    );
    for (const [index, file] of files.entries()) contents.set(file, read[index]);
  };
  load(under(dir).map(inTree));
  return {
    list: under,
    read(file) {
      const key = inTree(file);
      if (objects.has(key) && !contents.has(key)) load([key]);
      return contents.get(key)?.toString();
    },
  };
}
