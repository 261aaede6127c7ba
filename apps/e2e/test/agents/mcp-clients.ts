import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

export const YES = { action: 'accept', content: { confirm: true } };

/** The official clients, and the revision that each ends up speaking. */
export const CLIENTS = {
  '1.x': { Client: OldClient, Transport: OldTransport, method: ElicitRequestSchema, options: {} },
  '2.x on 2025': { Client, Transport: StdioClientTransport, method: 'elicitation/create', options: {} },
  '2.x on 2026': {
    Client,
    Transport: StdioClientTransport,
    method: 'elicitation/create',
    options: { versionNegotiation: { mode: 'auto' } },
  },
};

/** Starts `node ARGS` and connects a client, which can ask a person only if there is an `answer`. */
export async function connect(kind, args, env, answer) {
  const { Client, Transport, method, options } = CLIENTS[kind];
  const client = new Client(
    { name: 'test', version: '1.0.0' },
    { capabilities: answer ? { elicitation: {} } : {}, ...options },
  );
  if (answer) client.setRequestHandler(method, ({ params }) => answer(params));
  const transport = new Transport({ command: process.execPath, args, env, stderr: 'pipe' });
  let stderr = '';
  transport.stderr.on('data', (chunk) => (stderr += chunk));
  await client.connect(transport);
  // Only a client that has listed the tools checks results against their output schemas.
  const { tools } = await client.listTools();
  return { client, tools, said: () => stderr };
}
