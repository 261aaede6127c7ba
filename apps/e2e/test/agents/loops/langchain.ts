import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { Command, MemorySaver } from '@langchain/langgraph';
import { createAgent } from 'langchain';
import { resultIn, scripted } from './script.ts';

/** A chat model that follows a script. */
export function modelFor(script) {
  return new (class extends BaseChatModel {
    _llmType() {
      return 'scripted';
    }
    bindTools = () => this;
    async _generate(messages) {
      const call = script.next(
        messages.filter((each) => ToolMessage.isInstance(each)).map(({ text }) => resultIn(text)),
      );
      const tool_calls = call ? [{ type: 'tool_call', id: call.id, name: call.name, args: call.input }] : [];
      return { generations: [{ text: '', message: new AIMessage({ content: call ? '' : 'Done.', tool_calls }) }] };
    }
  })({});
}

export default {
  name: 'LangChain',
  entry: 'langchain',
  async run(tools, steps, decide) {
    const script = scripted(steps);
    const agent = createAgent({ model: modelFor(script), ...tools, checkpointer: new MemorySaver() });
    const config = { configurable: { thread_id: 'one' } };
    let state = await agent.invoke({ messages: 'Go.' }, config);
    while (state.__interrupt__) {
      const decisions = state.__interrupt__[0].value.actionRequests.map((request) => {
        const answer = decide(request.name, request.args, request.description);
        return typeof answer === 'object' ? answer : { type: answer ? 'approve' : 'reject' };
      });
      state = await agent.invoke(new Command({ resume: { decisions } }), config);
    }
    return script.results;
  },
  withoutApproval: ({ tools }) => ({ tools }),
};
