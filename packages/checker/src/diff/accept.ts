import type { Compilation } from '@toolcharter/compiler';
import { stringify } from 'yaml';
import type { Raise } from './versions.ts';

/** For each contract, its entries as they must read once these versions are raised. All else in an entry is kept. */
export function entriesToAccept(
  { contracts, tools }: Compilation,
  raises: Raise[],
): { file: string; lines: string[] }[] {
  const versions = new Map(tools.map(({ data }) => [data.tool, data.version ?? '']));
  for (const { what, name, to } of raises) if (what === 'tool') versions.set(name, to);
  return contracts.flatMap(({ file, data }) => {
    const lines = Object.entries(data.allow).flatMap(([name, entry]) => {
      const version = Number.parseInt(versions.get(name) ?? '', 10);
      if (Number.isNaN(version) || version === entry.version) return [];
      return `${name}: ${stringify({ ...entry, version }, { collectionStyle: 'flow', lineWidth: 0, defaultKeyType: 'PLAIN' }).trim()}`;
    });
    return lines.length ? [{ file, lines }] : [];
  });
}
