import fs from 'node:fs';
import path from 'node:path';
import { counted, hasErrors, renderText } from '@toolcharter/checker';
import { type Compilation, compile, diskFiles, type Files } from '@toolcharter/compiler';
import { CommandError, type Flag, type Host } from '../command.ts';
import { filesAt, mergeBase } from './git.ts';

/** The flag of `change` and `gate`. */
export const BASE_FLAG: Flag = {
  value: 'REF',
  help: 'The branch or commit that this branch will join',
  required: true,
};

/** Compiles the base. What did not compile there will show as new, which errs on the safe side. */
export function compileBase(dir: string, files: Files, now: Compilation, host: Host): Compilation {
  const base = compile(dir, files, now);
  const errors = base.findings.filter(({ severity }) => severity === 'error').length;
  if (errors)
    host.stderr.write(`The base has ${counted(errors, 'error')}. A tool that did not compile there shows as new.\n`);
  return base;
}

/** The base of a diff: a contracts folder, a folder that holds one, or else the merge base with a git ref. */
export function baseOf(given: string, now: Compilation, host: Host): Compilation {
  const { dir } = now;
  const disk = diskFiles(host.cwd);
  const holdsContracts = (folder: string): boolean =>
    disk.list(folder).some((file) => /^[^/]+\.contract\.ya?ml$/.test(path.posix.relative(folder, file)));
  const isFolder = fs.statSync(path.resolve(host.cwd, given), { throwIfNoEntry: false })?.isDirectory();
  if (isFolder) {
    const folder = [dir, path.basename(dir), '.'].map((inner) => path.posix.join(given, inner)).find(holdsContracts);
    if (folder) return compileBase(folder, disk, now, host);
  }
  try {
    return compileBase(dir, filesAt(mergeBase(given, dir, host), dir, host), now, host);
  } catch (error) {
    if (!(error instanceof CommandError) || !isFolder) throw error;
    throw new CommandError(`There are no contracts in the folder "${given}", and it is not a git ref.`);
  }
}

/** Stops when a tool or a contract did not compile, because a diff would report it as removed. */
export async function requireWhole(
  now: Compilation,
  findings: () => Promise<Compilation['findings']>,
  host: Host,
): Promise<void> {
  const { broken, contracts, tools, manifest } = now;
  const allowedBy = new Map(tools.map(({ data }) => [data.tool, data.allowedBy]));
  const lost = contracts.some(({ data: { contract, allow } }) =>
    Object.keys(allow).some(
      (tool) =>
        allowedBy.get(tool)?.includes(contract) && !Object.hasOwn(manifest.contracts[contract]?.tools ?? {}, tool),
    ),
  );
  if (lost || Object.values(broken).flat().length > 0) {
    host.stderr.write(
      renderText(
        (await findings()).filter((each) => hasErrors([each])),
        now.files,
      ),
    );
    throw new CommandError('Some of the contracts do not compile, so they cannot be compared.', 1);
  }
  if (hasErrors(now.findings)) host.stderr.write('The contracts have errors, which "toolcharter check" lists.\n');
}
