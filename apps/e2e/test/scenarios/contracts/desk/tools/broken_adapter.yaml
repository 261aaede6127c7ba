format: 1
tool: broken_adapter
version: 1.0.0
allowedBy: [scenarios]
summary: Run an adapter that always throws.
effect: read
command: adapter run
adapter: packages/sdk/adapters/broken_adapter.ts
input: {}
output: { schema: { type: object } }
