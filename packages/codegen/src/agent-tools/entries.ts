import { HEADER } from '../typescript/text.ts';

interface Entry {
  /** `createTools` as JavaScript and as TypeScript declare it. */
  parameters: string;
  signature: string;
  types: string[];
  /** An import that the signature needs from the framework. */
  imports?: string;
  doc: string;
}

/** The entry points of one contract, by the name of their front. */
export const ENTRIES = {
  agent: {
    parameters: 'options',
    signature: '(options?: AgentOptions): AgentTool[]',
    types: ['AgentOptions', 'AgentTool', 'Confirmation', 'Envelope'],
    doc: 'The tools as plain definitions. A write runs only if `confirm` says yes.',
  },
  providers: {
    parameters: 'provider, options',
    signature: '<P extends Provider>(provider: P, options?: ProviderOptions): ProviderTools<P>',
    types: ['DispatchOptions', 'Note', 'Provider', 'ProviderOptions', 'ProviderTools', 'ProviderTypes'],
    doc: "The tools for one provider's API, and a dispatcher. A write runs only if `confirm` says yes.",
  },
  langchain: {
    parameters: 'options',
    signature: '(options?: FrameworkOptions): LangChainTools',
    types: ['FrameworkOptions', 'LangChainTools'],
    doc: 'The tools for LangChain, with the middleware that asks a person before each write.',
  },
  'ai-sdk': {
    parameters: 'options',
    signature: '(options?: FrameworkOptions): ToolSet',
    types: ['FrameworkOptions'],
    imports: "import type { ToolSet } from 'ai';\n",
    doc: 'The tools for the Vercel AI SDK. A write waits for its approval response.',
  },
  'openai-agents': {
    parameters: 'options',
    signature: '(options?: OpenAiAgentsOptions): Tool[]',
    types: ['OpenAiAgentsOptions'],
    imports: "import type { Tool } from '@openai/agents';\n",
    doc: 'The tools for OpenAI Agents. A write interrupts the run until it is approved.',
  },
} satisfies Record<string, Entry>;

export type Front = keyof typeof ENTRIES;

/** A front's module and types. `top` is the way from them to the top of the output, and `data` is a file there. */
export function entryFiles(front: Front, top: string, data: string): { js: string; types: string } {
  const { parameters, signature, types, imports = '', doc }: Entry = ENTRIES[front];
  const runtime = `${top}/runtime/${front}.front.js`;
  const plain = front === 'agent';
  return {
    js: `${HEADER}import contract from '${top}/${data}';
import { createTools as create } from '${runtime}';

export const createTools = (${parameters}) => create(contract, ${parameters});
${plain ? 'export const tools = createTools();\n' : ''}`,
    types: `${HEADER}${imports}import type { ${types.join(', ')} } from '${runtime}';

export type { ${types.join(', ')} };

/** ${doc} */
export declare function createTools${signature};
${plain ? "\n/** The tools with the environment's settings. Pass `confirm` to a write's `execute`. */\nexport declare const tools: AgentTool[];\n" : ''}`,
  };
}
