import { execFile } from 'node:child_process';
import path from 'node:path';

export const ROOT: string = path.resolve(import.meta.dirname, '../../..');
export const TOOLCHARTER: string = path.join(ROOT, 'apps/toolcharter/bin/toolcharter.js');

export type Env = Record<string, string>;

/** Runs a Node script and resolves to its output. Any exit code but the expected one stops the tour. */
export function run(
  script: string,
  args: string[],
  { env = {}, cwd = ROOT, exit = 0 }: { env?: Env; cwd?: string; exit?: number },
): Promise<string> {
  return new Promise((resolve, reject) =>
    execFile(process.execPath, [script, ...args], { env, cwd }, (error, stdout, stderr) => {
      if ((error?.code ?? 0) === exit) resolve(stdout.trim());
      else reject(new Error(`${args.join(' ')} exited ${error?.code ?? 0}, not ${exit}:\n${stdout}${stderr}`));
    }),
  );
}

/** An envelope on one line. */
export function brief(
  envelope: { ok: true; data: unknown } | { ok: false; error: { code: string; message: string } },
): string {
  return envelope.ok ? `ok ${JSON.stringify(envelope.data)}` : `${envelope.error.code}: ${envelope.error.message}`;
}
