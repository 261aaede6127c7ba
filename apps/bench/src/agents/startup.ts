import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { transformSync } from 'esbuild';
import { installed } from '../install.ts';
import type { GitHub } from './github.ts';

const ROUNDS = 15;
const GOAL = 0.5;
/** What the peer's generated server depends on. */
const PEER_NEEDS = ['@modelcontextprotocol/sdk@1.32.3', 'axios@1', 'dotenv@16', 'zod@3', 'json-schema-to-zod@2'];
const REPORT_CPU =
  "process.on('exit', () => { const { user, system } = process.cpuUsage(); process.stderr.write('\\ncpu ' + (user + system)); });";

function peerServer({ description }: GitHub): string {
  const peer = installed('openapi-mcp-generator', '4.0.1', PEER_NEEDS);
  const out = path.resolve(peer, '../../server');
  const { bin } = JSON.parse(fs.readFileSync(path.join(peer, 'package.json'), 'utf8'));
  const generator = path.join(peer, bin['openapi-mcp-generator']);
  execFileSync(process.execPath, [generator, '--input', description, '--output', out, '--force'], { stdio: 'pipe' });
  const script = path.join(out, 'index.js');
  fs.writeFileSync(script, transformSync(fs.readFileSync(path.join(out, 'src/index.ts')), { loader: 'ts' }).code);
  return script;
}

/** The CPU milliseconds of a server that starts, lists its tools and exits. */
async function listOnce(args: string[], tools: number): Promise<number> {
  const child = spawn(process.execPath, args, { env: {} });
  const stderr = text(child.stderr);
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'bench', version: '1.0.0' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } });
  let listed = 0;
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: 'notifications/initialized' });
      send({ id: 2, method: 'tools/list' });
    } else {
      listed = result.tools.length;
      child.stdin.end();
    }
  }
  if (listed !== tools) throw new Error(`${args.at(-1)} listed ${listed} tools, not ${tools}. ${await stderr}`);
  return Number((await stderr).match(/cpu (\d+)$/)?.[1]) / 1000;
}

/** From spawn to `tools/list`, beside openapi-mcp-generator's server, taking turns. */
export async function startup(github: GitHub): Promise<boolean> {
  github.toolcharter('generate', 'agent-tools', '--contract', 'github', '--out', 'tools');
  const reporter = path.join(github.folder, 'cpu.cjs');
  fs.writeFileSync(reporter, REPORT_CPU);
  const servers = [path.join(github.folder, 'tools/bin.js'), peerServer(github)].map((script) => ({
    script,
    times: [] as number[],
  }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { script, times } of servers)
      times.push(await listOnce(['--require', reporter, script], github.catalog.names().length));
  }
  const [ours = 0, peer = 0] = servers.map(({ times }) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  console.table({
    'ours, ms': Math.round(ours),
    'openapi-mcp-generator, ms': Math.round(peer),
    ratio: Number((ours / peer).toFixed(2)),
  });
  return ours / peer <= GOAL;
}
