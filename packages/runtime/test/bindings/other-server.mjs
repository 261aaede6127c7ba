// Another team's MCP server. Run as a program, it serves on stdio.
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (said) => ({ content: [{ type: 'text', text: said }] });

export function otherServer() {
  const server = new McpServer({ name: 'other', version: '1.0.0' });
  const tools = {
    echo: (input) => ({
      ...text('echoed'),
      structuredContent: { input, pid: process.pid, env: Object.keys(process.env) },
    }),
    say: ({ a }) => text(a),
    fail: () => ({ ...text('private'), isError: true }),
    stall: () => new Promise(() => {}),
    die: () => process.exit(1),
  };
  for (const [name, run] of Object.entries(tools))
    server.registerTool(name, { inputSchema: fromJsonSchema({ type: 'object' }) }, run);
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(otherServer);
