import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { beforeAll, expect, test } from 'vitest';
import { installed } from '../../bench/src/install.ts';
import { listen, newFolder, startRig } from '../../gateway/test/rig.ts';

let node22 = '';
let suite = '';
beforeAll(() => {
  node22 = execFileSync('npx', ['-y', 'node@22.23.3', '-p', 'process.execPath'], {
    cwd: os.tmpdir(),
    encoding: 'utf8',
  }).trim();
  suite = path.join(installed('@modelcontextprotocol/conformance', '0.2.0-alpha.12'), 'dist/index.js');
});

/** Runs one scenario and returns its checks. The suite sends no token, so a relay adds one and changes nothing else. */
async function checksOf(scenario, version) {
  const { gateway, agent } = await startRig();
  const relay = await listen((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${agent.token}` };
    const onward = http.request(gateway.url + request.url, { method: request.method, headers }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => {}),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  const out = newFolder();
  const argv = [
    suite,
    'server',
    '--url',
    `${relay}/mcp`,
    '--scenario',
    scenario,
    '--spec-version',
    version,
    '--output-dir',
    out,
  ];
  await new Promise((ended) => execFile(node22, argv, { cwd: out }, ended));
  const file = fs.readdirSync(out, { recursive: true }).find((name) => name.endsWith('checks.json'));
  return JSON.parse(fs.readFileSync(path.join(out, file), 'utf8'));
}

// The other scenarios, and the checks listed here, need the suite's own sample tools, or prompts and resources.
const NEEDS_SAMPLES = {
  'server-stateless': ['sep-2575-server-rejects-undeclared-capability', 'sep-2575-missing-capability-http-400'],
  caching: ['prompts', 'resources', 'resources-templates'].map((kind) => `sep-2549-${kind}-list-caching-hints`),
};

test.each([
  ['server-initialize', '2025-11-25'],
  ['ping', '2025-11-25'],
  ['tools-list', '2025-11-25'],
  ['dns-rebinding-protection', '2025-11-25'],
  ['tools-list', '2026-07-28'],
  ['dns-rebinding-protection', '2026-07-28'],
  ['http-header-validation', '2026-07-28'],
  ['server-sse-multiple-streams', '2026-07-28'],
  ['server-stateless', '2026-07-28'],
  ['caching', '2026-07-28'],
])('%s, for %s', async (scenario, version) => {
  const checks = await checksOf(scenario, version);
  const idsWith = (...statuses) => checks.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
  expect(idsWith('FAILURE', 'WARNING')).toEqual(NEEDS_SAMPLES[scenario] ?? []);
  expect(idsWith('SUCCESS').length).toBeGreaterThan(0);
});
