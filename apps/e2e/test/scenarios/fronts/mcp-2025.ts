import path from 'node:path';
import { expect } from 'vitest';
import { connect, YES } from '../../agents/mcp-clients.ts';

export default {
  name: 'MCP 2025',
  async open({ generated, env }) {
    let yes = false;
    const { client, said } = await connect('1.x', [path.join(generated['agent-tools'], 'bin.js')], env, () =>
      yes ? YES : { action: 'decline' },
    );
    return {
      async call(name, input, confirm) {
        yes = confirm;
        const result = await client.callTool({ name, arguments: input });
        const envelope = JSON.parse(result.content[0].text);
        expect(result.isError ?? false).toBe(!envelope.ok);
        return envelope;
      },
      said,
      close: () => client.close(),
    };
  },
};
