import path from 'node:path';
import type { Finding } from '@toolcharter/compiler';
import type { Host } from '../command.ts';

/** The way from one place to another, with forward slashes. */
export function between(from: string, to: string): string {
  return path.relative(from, to).replaceAll('\\', '/');
}

/** Findings with relative paths even after an absolute `--dir`, because GitHub matches them to the repository's files. */
export function fromCwd(findings: Finding[], { cwd }: Host): Finding[] {
  return findings.map((finding) => ({ ...finding, file: between(cwd, path.resolve(cwd, finding.file)) }));
}
