import path from 'node:path';
import { PROVIDERS } from '../../agents/loops/providers.ts';
import { NO_SUCH_TOOL } from '../front.ts';

/** A front made from one module of the generated agent tools. */
function front(name, entry, callerFor) {
  return {
    name,
    async open({ generated, env, catalog }) {
      const closing = new AbortController();
      const { createTools } = await import(path.join(generated['agent-tools'], `${entry}.js`));
      return {
        call: callerFor(createTools, { env, closeOn: closing.signal }, catalog),
        close: async () => closing.abort(),
      };
    },
  };
}

const plain = front('plain definitions', 'index', (createTools, options) => {
  const tools = createTools(options);
  return async (tool, input, confirm) =>
    tools.find(({ name }) => name === tool)?.execute(input, { confirm: () => confirm }) ?? NO_SUCH_TOOL;
});

const search = front('search', 'index', (createTools, options, catalog) => {
  const tools = createTools({ ...options, search: true });
  return (tool, input, confirm) =>
    tools
      .find(({ name }) => name === `call_${catalog.tool(tool)?.effect ?? 'write'}_tool`)
      .execute({ name: tool, input }, { confirm: () => confirm });
});

const providers = Object.entries(PROVIDERS).map(([provider, { call, envelope }]) =>
  front(provider, 'providers', (createTools, options) => {
    const { dispatch } = createTools(provider, { ...options, strict: true });
    return async (tool, input, confirm) => envelope(await dispatch(call(tool, input), { confirm: () => confirm }));
  }),
);

export default [plain, search, ...providers];
