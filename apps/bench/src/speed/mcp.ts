import { type ChildProcessWithoutNullStreams, execFileSync } from 'node:child_process';
import path from 'node:path';
import readline from 'node:readline';
import { buildSync } from 'esbuild';
import { installed } from '../install.ts';
import type { Subject } from './measure.ts';
import type { Workload } from './workload.ts';

/** What the peer's generated server depends on. */
const PEER_NEEDS = ['@modelcontextprotocol/sdk@1.32.3', 'axios@1', 'dotenv@16', 'zod@3', 'json-schema-to-zod@2'];

/** Starts a session and reads every page of `tools/list`. Resolves to the number of tools, and a line break. */
async function listTools({ stdin, stdout }: ChildProcessWithoutNullStreams): Promise<string> {
  const send = (message: object): unknown => stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'bench', version: '1.0.0' };
  send({ id: 0, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  let tools = 0;
  for await (const line of readline.createInterface({ input: stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 0) send({ method: 'notifications/initialized' });
    else tools += result.tools.length;
    if (id > 0 && !result.nextCursor) break;
    send({ id: id + 1, method: 'tools/list', params: { cursor: result.nextCursor } });
  }
  return `${tools}\n`;
}

/** A server on stdio, from its start until it has listed this many tools and its input has closed. */
export function mcpServer(file: string, tools: number): Subject {
  return {
    args: [file],
    cwd: path.dirname(file),
    converse: listTools,
    worked: (output) => output.startsWith(`${tools}\n`),
  };
}

/** Generates openapi-mcp-generator's server and returns its file. Like its own build, this only strips the types. */
export function peerServer({ description }: Workload): string {
  const generator = installed('openapi-mcp-generator', '4.0.1', PEER_NEEDS);
  const out = path.join(generator, '../../server');
  const args = [
    path.join(generator, 'bin/openapi-mcp-generator.js'),
    '--input',
    description,
    '--output',
    out,
    '--force',
  ];
  execFileSync(process.execPath, args, { stdio: 'ignore' });
  buildSync({ entryPoints: [`${out}/src/*.ts`], outdir: `${out}/build`, format: 'esm', logLevel: 'error' });
  return `${out}/build/index.js`;
}
