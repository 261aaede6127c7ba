import path from 'node:path';
import aiSdk from '../../agents/loops/ai-sdk.ts';
import langchain from '../../agents/loops/langchain.ts';
import openAiAgents from '../../agents/loops/openai-agents.ts';
import { DECLINED, UNKNOWN } from '../../agents/loops/script.ts';
import { linkFrameworks } from '../../agents/project.ts';
import { NO_SUCH_TOOL } from '../front.ts';

export default [langchain, aiSdk, openAiAgents].map((loop) => ({
  name: loop.name,
  async open({ generated, env }) {
    linkFrameworks(generated['agent-tools']);
    const closing = new AbortController();
    const { createTools } = await import(path.join(generated['agent-tools'], `${loop.entry}.js`));
    const tools = createTools({ env, closeOn: closing.signal });
    return {
      async call(tool, input, confirm) {
        const [result] = await loop.run(tools, [[tool, input]], () => confirm);
        if (result === UNKNOWN) return NO_SUCH_TOOL;
        if (result !== DECLINED) return result;
        // The framework words its own refusal. The pipeline's shows when the call gets past it unapproved.
        return (await loop.run(loop.withoutApproval(tools), [[tool, input]], () => confirm))[0];
      },
      close: async () => closing.abort(),
    };
  },
}));
