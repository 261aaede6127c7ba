import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { vi } from 'vitest';
import { installed } from '../../../bench/src/install.ts';

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts Verdaccio on loopback for one scope, with no uplink. `env` makes it the only registry that npm and pnpm know. */
export async function startRegistry(folder, scope) {
  const program = path.join(installed('verdaccio', '6.8.0'), 'bin/verdaccio');
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}/`;
  const config = {
    storage: './storage',
    listen: address,
    web: { enable: false },
    auth: { htpasswd: { file: './htpasswd' } },
    uplinks: {},
    packages: { [`${scope}/*`]: { access: '$all', publish: '$authenticated' } },
  };
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'config.yaml'), JSON.stringify(config));
  const child = spawn(process.execPath, [program, '--config', 'config.yaml'], { cwd: folder, stdio: 'ignore' });
  try {
    await vi.waitFor(() => fetch(`${url}-/ping`), { timeout: 120_000, interval: 250 });
    const reply = await fetch(`${url}-/user/org.couchdb.user:rehearsal`, {
      method: 'PUT',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ name: 'rehearsal', password: crypto.randomUUID() }),
    });
    const { token } = await reply.json();
    const userconfig = path.join(folder, 'npmrc');
    fs.writeFileSync(userconfig, `registry=${url}\n${scope}:registry=${url}\n//${address}/:_authToken=${token}\n`);
    return { url, env: { npm_config_userconfig: userconfig, npm_config_registry: url }, stop: () => child.kill() };
  } catch (error) {
    child.kill();
    throw error;
  }
}
