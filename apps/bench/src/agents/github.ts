import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { compile, diskFiles } from '@toolcharter/compiler';
import { type Catalog, catalogOf } from '@toolcharter/runtime';
import { CACHE, installed } from '../install.ts';

/** GitHub's description, imported whole as the contract `github`. */
export interface GitHub {
  description: string;
  folder: string;
  catalog: Catalog;
  /** Runs the built `toolcharter` command in the folder. */
  toolcharter(...args: string[]): void;
}

/** Imports it afresh, so that the figures are those of today's importer. */
export function importGitHub(): GitHub {
  const description = path.join(installed('@octokit/openapi', '24.0.0'), 'generated/api.github.com.json');
  const folder = path.join(CACHE, 'agents');
  const bin = path.resolve(import.meta.dirname, '../../../toolcharter/bin/toolcharter.js');
  const toolcharter = (...args: string[]): void =>
    void execFileSync(process.execPath, [bin, ...args], { cwd: folder, stdio: 'pipe' });
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  toolcharter('import', description, '--service', 'github', '--contract', 'github', '--allow', 'all');
  return {
    description,
    folder,
    toolcharter,
    catalog: catalogOf(compile('contracts', diskFiles(folder)).manifest, 'github'),
  };
}
