import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from 'vitest';
import { NO_SUCH_TOOL } from '../front.ts';

const INVALID_PARAMS = -32602;

export default {
  name: 'MCP 2026',
  async open({ generated, env }) {
    let answer = false;
    let stderr = '';
    const client = new Client(
      { name: 'scenarios', version: '1.0.0' },
      { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } },
    );
    client.setRequestHandler('elicitation/create', ({ params }) => {
      const [field] = Object.keys(params.requestedSchema.properties);
      return answer ? { action: 'accept', content: { [field]: true } } : { action: 'decline' };
    });
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [path.join(generated['agent-tools'], 'bin.js')],
      env,
      stderr: 'pipe',
    });
    transport.stderr.on('data', (chunk) => (stderr += chunk));
    await client.connect(transport);
    await client.listTools();
    return {
      async call(name, input, confirm) {
        answer = confirm;
        const result = await client
          .callTool({ name, arguments: input })
          .catch((error) => (error.code === INVALID_PARAMS ? undefined : Promise.reject(error)));
        if (!result) return NO_SUCH_TOOL;
        const envelope = JSON.parse(result.content[0].text);
        expect(result.isError ?? false).toBe(!envelope.ok);
        return envelope;
      },
      said: () => stderr,
      close: () => client.close(),
    };
  },
};
