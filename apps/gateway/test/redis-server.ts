import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { onTestFinished } from 'vitest';
import { newFolder } from './rig.ts';

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real `redis-server` from PATH, which keeps its data over `kill` and `start`, as the deployment page asks. */
export async function startRedis() {
  const port = await freePort();
  const flags = ['--port', port, '--bind', '127.0.0.1', '--dir', newFolder(), '--save', '', '--appendonly', 'yes'];
  let child = null;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    signal: (name) => child.kill(name),
    start: () =>
      new Promise((resolve, reject) => {
        child = spawn('redis-server', flags.map(String), { stdio: ['ignore', 'pipe', 'inherit'] });
        child.on('error', reject).on('exit', () => reject(new Error('redis-server stopped.')));
        child.stdout.on('data', (said) => String(said).includes('Ready to accept') && resolve());
      }),
    async kill() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
  onTestFinished(redis.kill);
  await redis.start();
  return redis;
}
