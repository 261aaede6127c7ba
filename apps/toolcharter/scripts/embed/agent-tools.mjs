import { createRequire } from 'node:module';
import path from 'node:path';
import { writeDeclarations } from '../declarations.mjs';

const { resolve } = createRequire(import.meta.url);

const FRONTS = ['agent', 'providers', 'langchain', 'ai-sdk', 'openai-agents'];
/** The team installs the one that it uses. */
const FRAMEWORKS = ['@langchain/core', 'langchain', 'ai', '@openai/agents'];

/** Builds the fronts that generated agent tools carry, with their types. */
export default async function buildAgentTools({ bundle, dist, external }) {
  const outdir = path.join(dist, 'embed/agent-tools');
  const fronts = FRONTS.map((name) => [`${name}.front`, resolve(`@toolcharter/fronts/${name}`)]);
  const mcp = path.dirname(resolve('@toolcharter/fronts/mcp'));
  const code = await bundle({
    entryPoints: { ...Object.fromEntries(fronts), 'mcp.main': path.join(mcp, 'main.ts') },
    outdir,
    external: [...external, ...FRAMEWORKS],
    // The SDK's Node shim loads ajv for a validator that our server never uses. The MCP binding's client keeps its own.
    alias: { '@modelcontextprotocol/server/_shims': path.join(mcp, 'shims.ts') },
    minifyWhitespace: true,
    minifySyntax: true,
  });
  return [...code, ...fronts.map(([name, entry]) => writeDeclarations(entry, path.join(outdir, `${name}.d.ts`)))];
}
