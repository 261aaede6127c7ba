import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { Hono } from 'hono';

const MEANINGS = new Map([
  ['contract', 'What one agent or audience may do.'],
  ['front', 'A way to reach the pipeline: the SDK, the CLI or the agent tools.'],
  ['ledger', 'The record of keyed writes.'],
]);

function glossaryServer(): McpServer {
  const server = new McpServer({ name: 'glossary', version: '1.0.0' });
  const inputSchema = fromJsonSchema<{ term: string }>({
    type: 'object',
    properties: { term: { type: 'string' } },
    required: ['term'],
  });
  server.registerTool('define', { description: 'Gives the meaning of a term.', inputSchema }, ({ term }) => ({
    content: [{ type: 'text', text: MEANINGS.get(term.toLowerCase()) ?? '' }],
  }));
  return server;
}

/** Somebody else's MCP server, for a tool with the `mcp` binding to call. */
export function glossaryService(): Hono {
  const handler = createMcpHandler(glossaryServer);
  return new Hono().all('/', (c) => handler.fetch(c.req.raw));
}
