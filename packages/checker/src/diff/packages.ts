import { posix } from 'node:path';
import type { Compilation } from '@toolcharter/compiler';
import { packageName, readObject, teamScope } from '../team.ts';

const PARTS = ['contracts', 'sdk', 'agent-tools', 'cli'];

/** The team's four packages under a scope. */
export function packagesUnder(scope: string): string[] {
  return PARTS.map((part) => `${scope}/${part}`);
}

/** The packages that a changeset names: the Changesets fixed group that holds the contracts, else the four of its scope. */
export function teamPackages(
  compilation: Pick<Compilation, 'dir' | 'files'>,
  changesetFolder: string,
): string[] | undefined {
  const { dir, files } = compilation;
  const fixed = readObject(files, posix.join(changesetFolder, 'config.json'))?.fixed;
  const groups = (Array.isArray(fixed) ? fixed : []).map((group) => [group].flat().map(String));
  const name = packageName(files, dir);
  const group = groups.find((names) => names.some((each) => (name ? each === name : each.endsWith('/contracts'))));
  // A changeset cannot name a pattern, which a fixed group can.
  if (group && !group.some((each) => /[*?{!]/.test(each))) return group;
  const scope = teamScope(compilation) ?? /^@[^/]+/.exec(groups[0]?.[0] ?? '')?.[0];
  return scope === undefined ? undefined : packagesUnder(scope);
}
