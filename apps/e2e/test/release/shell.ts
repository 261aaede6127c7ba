import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const REPOSITORY = path.resolve(import.meta.dirname, '../../../..');

/** The environment of someone's terminal: none of the settings that the test run's own package manager passed down. */
const TERMINAL = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_(user_agent|verify))|PNPM_|TURBO_|NODE_PATH)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.startsWith(REPOSITORY) && path.isAbsolute(folder))
    .join(path.delimiter),
  TURBO_TELEMETRY_DISABLED: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export function temporaryFolder() {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'toolcharter-')));
}

/** Runs command lines in a folder. `run` gives stdout and throws on a failure; `attempt` gives the exit code too. */
export function shell(cwd, { bin, ...env } = {}) {
  fs.mkdirSync(cwd, { recursive: true });
  const PATH = [bin, TERMINAL.PATH].filter(Boolean).join(path.delimiter);
  const attempt = (line, more = {}) =>
    new Promise((resolve) => {
      const options = { cwd, env: { ...TERMINAL, PATH, ...env, ...more }, maxBuffer: 2 ** 26 };
      execFile('bash', ['-ec', line], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  return {
    attempt,
    async run(line, more) {
      const { code, stdout, stderr } = await attempt(line, more);
      if (code !== 0) throw new Error(`${line}\nended with ${code}\n${stdout}${stderr}`);
      return stdout;
    },
    read: (file) => fs.readFileSync(path.join(cwd, file), 'utf8'),
    write: (file, text) => fs.writeFileSync(path.join(cwd, file), text),
  };
}

/** Copies the files that git would hold, committed or not, into a new repository with one commit. */
export async function copyOfRepository(folder) {
  const files = await shell(REPOSITORY).run('git ls-files -z --cached --others --exclude-standard');
  for (const file of files.split('\0').filter((each) => each && fs.existsSync(path.join(REPOSITORY, each)))) {
    fs.cpSync(path.join(REPOSITORY, file), path.join(folder, file));
  }
  const copy = shell(folder);
  await copy.run('git init -q -b main && git add -A && git commit -qm Copy');
  return copy;
}

/** Packs the repository into a folder, and gives the tarball. */
export async function packed(folder) {
  const name = await shell(REPOSITORY).run('npm pack --silent --pack-destination "$TO"', { TO: folder });
  return path.join(folder, name.trim());
}

/** Installs the packed repository under a prefix of its own, and gives the folder that holds the command. */
export async function installPacked(folder) {
  await shell(folder).run('npm install -g --prefix ./global "$TARBALL"', { TARBALL: await packed(folder) });
  return path.join(folder, 'global/bin');
}
