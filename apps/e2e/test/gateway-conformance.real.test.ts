import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { beforeAll, expect, test } from 'vitest';
import { installed } from '../../bench/src/install.ts';
import { BANK, listen, manifestOf, newFolder, startRig } from '../../gateway/test/rig.ts';

// Tools that the suite calls by name. The second fails, since the suite leaves out its required input.
const sample = (tool, binding) =>
  `format: 1\ntool: ${tool}\nversion: 1.0.0\nallowedBy: [teller]\nsummary: A sample.\n${binding}\n`;
const SAMPLES = {
  ...BANK,
  'contracts/teller.contract.yaml': BANK['contracts/teller.contract.yaml'].replace(
    'allow:',
    'allow:\n  test_simple_text: {effect: read, version: 1}\n  test_error_handling: {effect: write, version: 1}',
  ),
  'contracts/bank/tools/test_simple_text.yaml': sample('test_simple_text', 'effect: read\nhttp: listPayments'),
  'contracts/bank/tools/test_error_handling.yaml': sample(
    'test_error_handling',
    'effect: write\nhttp: pay\nidempotency: none',
  ),
};

let node22 = '';
let suite = '';
beforeAll(() => {
  // An outer `npx` hands down its -p and -c, so both are given.
  node22 = execFileSync('npx', ['-y', '-p', 'node@22.23.3', '-c', 'node -p process.execPath'], {
    cwd: os.tmpdir(),
    encoding: 'utf8',
  }).trim();
  suite = path.join(installed('@modelcontextprotocol/conformance', '0.2.0-alpha.12'), 'dist/index.js');
});

/** Runs one scenario and returns its checks. The suite sends no token, so a relay adds one and changes nothing else. */
async function checksOf(scenario, version) {
  const { gateway, agent } = await startRig({ manifest: manifestOf(SAMPLES) });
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

// These checks need a tool that asks its client for sampling. The gateway asks a client for nothing.
const NEEDS_SAMPLES = {
  'server-stateless': ['sep-2575-server-rejects-undeclared-capability', 'sep-2575-missing-capability-http-400'],
};
const IN_BOTH = [
  'tools-list',
  'tools-call-simple-text',
  'tools-call-error',
  'prompts-list',
  'resources-list',
  'dns-rebinding-protection',
];

test.each([
  ['server-initialize', '2025-11-25'],
  ['ping', '2025-11-25'],
  ...IN_BOTH.flatMap((scenario) => ['2025-11-25', '2026-07-28'].map((version) => [scenario, version])),
  ['sep-2164-resource-not-found', '2026-07-28'],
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
