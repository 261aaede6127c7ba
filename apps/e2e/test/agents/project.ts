import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { TOOLCHARTER } from '../scenarios/generated.ts';
import { startUpstream } from '../scenarios/upstream.ts';

export const REPOSITORY = path.resolve(import.meta.dirname, '../../../..');
export const TOKEN = 'forge-token-0123456789abcdef';
export const ISSUE = { number: 7, title: 'Retry loop', body: 'It never ends.', html_url: 'http://forge.test/7' };

/** Runs Node, and resolves to what it printed and its exit code. */
export function node(args, { stdin = '', ...options } = {}) {
  const running = promisify(execFile)(process.execPath, args, options);
  running.child.stdin.end(stdin);
  return running.then(
    (said) => ({ code: 0, ...said }),
    ({ code, stdout, stderr }) => ({ code, stdout, stderr }),
  );
}

/** Lets the code under a folder import the frameworks, as if they were installed there. */
export function linkFrameworks(folder) {
  try {
    fs.symlinkSync(
      path.resolve(import.meta.dirname, '../../node_modules'),
      path.join(folder, 'node_modules'),
      'junction',
    );
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
  }
}

/** For a test file: a folder in which the agent tools of the example contracts are installed, with no framework. */
export function installedProject() {
  const outer = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agent-tools-')));
  const folder = path.join(outer, 'project');
  const installed = path.join(folder, 'node_modules/@example/agent-tools');
  beforeAll(async () => {
    for (const file of ['package.json', 'bin.js'])
      fs.cpSync(path.join(REPOSITORY, 'packages/agent-tools', file), path.join(installed, file));
    fs.writeFileSync(path.join(folder, 'package.json'), '{"type":"module"}');
    const { code, stderr } = await node(
      [TOOLCHARTER, 'generate', 'agent-tools', '--out', path.join(installed, 'generated')],
      { cwd: REPOSITORY },
    );
    if (code !== 0) throw new Error(stderr);
  });
  afterAll(() => fs.rmSync(outer, { recursive: true, force: true }));
  return {
    folder,
    bin: path.join(installed, 'bin.js'),
    load: (entry) => import(path.join(installed, 'generated', `${entry}.js`)),
    addFrameworks: () => linkFrameworks(outer),
    /** A forge that gives these replies, and the environment that points at it. */
    async forge(...replies) {
      const { url, requests, close } = await startUpstream(replies);
      onTestFinished(close);
      const env = {
        FORGE_BASE_URL: url,
        FORGE_TOKEN: TOKEN,
        TOOLCHARTER_HOME: fs.mkdtempSync(path.join(outer, 'home-')),
      };
      return { env, requests, methods: () => requests.map(({ line }) => line.split(' ')[0]) };
    },
  };
}
