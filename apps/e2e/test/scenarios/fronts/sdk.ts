import path from 'node:path';
import { NO_SUCH_TOOL } from '../front.ts';

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

export default {
  name: 'SDK',
  async open({ generated, env }) {
    const { createClient } = await import(path.join(generated.sdk, 'index.js'));
    const client = createClient({ env });
    return {
      call: async (tool, input, confirm) =>
        client[camelCase(tool)]?.(input, { confirm: () => confirm }) ?? NO_SUCH_TOOL,
      close: async () => client.$close(),
    };
  },
};
