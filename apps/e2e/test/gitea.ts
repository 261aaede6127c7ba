import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const SCRIPT = path.join(import.meta.dirname, 'start-gitea.sh');

/** Starts a throwaway Gitea on loopback, with the repository tester/demo and its open pull request 1. */
export async function startGitea() {
  const report = 'printf "%s\\n" "$GITEA_URL" "$GITEA_TOKEN" "$GITEA_USER" "$GITEA_PASSWORD" "$GITEA_PID" "$GITEA_DIR"';
  const { stdout } = await promisify(execFile)('bash', [
    '-ec',
    `settings=$(bash "$0"); eval "$settings"; ${report}`,
    SCRIPT,
  ]);
  const [url, token, user, password, pid, folder] = stdout.split('\n');
  return {
    url,
    token,
    user,
    password,
    /** Asks Gitea directly, to see what really happened. */
    async get(route) {
      const reply = await fetch(`${url}/api/v1${route}`, { headers: { authorization: `token ${token}` } });
      return reply.json();
    },
    stop() {
      process.kill(Number(pid), 'SIGKILL');
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
