import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { TOOLCHARTER } from './scenarios/generated.ts';

/** Runs the built `toolcharter serve` until the test ends. */
export async function serve(cwd, env, ...flags) {
  const child = spawn(process.execPath, [TOOLCHARTER, 'serve', '--port', '0', ...flags], { cwd, env });
  const exited = once(child, 'exit').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (said += chunk));
  const says = (pattern) => vi.waitUntil(() => pattern.exec(said), 90_000);
  const listening = await Promise.race([says(/Listening on (\S+)/), exited]);
  if (!Array.isArray(listening)) throw new Error(said);
  return { url: listening[1], signal: (name) => child.kill(name), says, exited };
}
