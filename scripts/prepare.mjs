// Builds the command when npm packs this repository or installs it from git. npm cannot install the workspace, so pnpm does.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const { name, packageManager, dependencies, optionalDependencies } = JSON.parse(
  fs.readFileSync('package.json', 'utf8'),
);
const { npm_config_global: isGlobal, ...env } = process.env;
// Logs go to stderr, so that `npm pack --silent` prints the name of the tarball alone.
const run = (command, cwd) => execSync(command, { cwd, stdio: ['ignore', 2, 2], env: { ...env, CI: '1' } });

// `npm install -g` links its temporary clone into the prefix and then deletes the clone, leaving a dangling command.
// The link also took the place of the dependencies that npm had unpacked there, so they are put back.
if (isGlobal === 'true' && process.cwd().includes('git-clone')) {
  const modules = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  const link = path.join(env.npm_config_global_prefix, modules, name);
  if (
    fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() &&
    fs.realpathSync(link) === fs.realpathSync('.')
  ) {
    fs.unlinkSync(link);
    fs.mkdirSync(link);
    fs.writeFileSync(path.join(link, 'package.json'), JSON.stringify({ dependencies, optionalDependencies }));
    run('npm install --prefix . --no-package-lock --ignore-scripts', link);
  }
}

// `prepare` also runs after every `pnpm install`, and twice in an install from git.
const needless = env.npm_config_user_agent?.startsWith('pnpm') || fs.existsSync('apps/toolcharter/dist/main.js');
if (env.npm_lifecycle_event === 'prepack' || !needless) {
  if (!fs.existsSync('apps/toolcharter/node_modules')) {
    // An outer `npx` hands down its -p and -c, so both are given.
    run(`npx -y -p ${packageManager} -c "pnpm install --frozen-lockfile --filter @toolcharter/cli..."`);
  }
  run('node apps/toolcharter/scripts/bundle.mjs');
}
