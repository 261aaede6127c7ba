/** A catalog of tools, each given as its name, its inputs' schemas and whatever else differs from a plain read. */
export function catalogWith(tools, schemas = {}) {
  const whole = tools.map(({ properties = {}, required = [], ...tool }) => ({
    version: '1.0.0',
    service: 'desk',
    summary: 'Do it.',
    effect: 'read',
    confirm: false,
    inputs: Object.keys(properties).map((name) => ({ name })),
    pins: [],
    inputSchema: { type: 'object', properties, required, additionalProperties: false },
    output: { schema: { type: 'object' } },
    binding: { kind: 'adapter', uses: [] },
    timeoutMs: 60_000,
    retry: { times: 0, on: [] },
    failures: [],
    ...tool,
  }));
  return {
    contract: { name: 'desk', version: '1.0.0', say: {}, pin: {}, never: { writes: false, operations: [] } },
    services: { desk: { name: 'desk', auth: {}, security: [], limits: { maxReplyBytes: 1e6 } } },
    names: () => whole.map(({ name }) => name),
    tool: (name) => whole.find((tool) => tool.name === name),
    schema: (key) => schemas[key],
  };
}

/** Options under which the tool `echo` returns what `reply` makes of its input, and nothing touches the disk. */
export const echoing = (reply = (input) => input) => ({
  env: {},
  audit: { record() {} },
  adapters: { echo: async () => reply },
});
