import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { service } from '../../../packages/runtime/test/auth/rig.ts';
import { folderWith, forgeExample, REPOSITORY } from './toolcharter.ts';

const BUS = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

async function run(program, args, options, stdin = '') {
  const running = promisify(execFile)(program, args, options);
  running.child.stdin.on('error', () => {}).end(stdin);
  return (await running).stdout;
}

async function daemon(program, args, env) {
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => child.kill());
  await once(child, 'spawn');
  return child;
}

/** GNOME Keyring with a bus and a home of its own, so that the keyring of whoever runs the tests is never touched. */
async function privateKeyring() {
  const home = folderWith({ 'bus.conf': BUS });
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home };
  const bus = await daemon('dbus-daemon', [`--config-file=${home}/bus.conf`, '--print-address', '--nofork'], env);
  env.DBUS_SESSION_BUS_ADDRESS = String(await once(bus.stdout, 'data')).trim();
  const keyring = await daemon('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], env);
  keyring.stdin.end('password');
  const search = ['org.freedesktop.Secret.Service.SearchItems', 'dict:string:string:service,toolcharter'];
  const args = ['--session', '--print-reply', '--dest=org.freedesktop.secrets', '/org/freedesktop/secrets', ...search];
  const entries = async () => (await run('dbus-send', args, { env })).split('object path').length - 1;
  await vi.waitFor(entries, { timeout: 30_000 });
  return { env, entries };
}

test('a login lives in a real Secret Service, from one process to the next', async () => {
  const [{ url, requests }, keyring] = await Promise.all([service(() => ({ body: [] })), privateKeyring()]);
  const cwd = forgeExample();
  const env = { ...keyring.env, FORGE_BASE_URL: url, TOOLCHARTER_HOME: `${cwd}/.home` };
  const toolcharter = (line, stdin) =>
    run(
      process.execPath,
      [`${REPOSITORY}/apps/toolcharter/bin/toolcharter.js`, ...line.split(' ')],
      { cwd, env },
      stdin,
    );

  for (const secret of ['hush-1', 'hush-2']) await toolcharter('auth login forge', secret);
  expect(await keyring.entries()).toBe(1);
  expect(fs.readFileSync(`${cwd}/.home/logins.json`, 'utf8')).not.toContain('hush');
  await toolcharter('call list_issues --contract triage');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['token hush-2']);

  await toolcharter('auth logout forge');
  expect(await keyring.entries()).toBe(0);
});
