import { Agent, Runner, RunState } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { resultIn, scripted } from './script.ts';

/** A model that follows a script. */
export function modelFor(script) {
  const turn = modelResponder(({ request }) => {
    const results = [request.input].flat().filter((item) => item.type === 'function_call_result');
    const call = script.next(results.map(({ output }) => resultIn(output.text ?? output)));
    return [call ? functionCall(call.name, call.input, { callId: call.id }) : assistantMessage('Done.')];
  });
  return new ScriptedModel(Array(10).fill(turn));
}

export default {
  name: 'OpenAI Agents',
  entry: 'openai-agents',
  async run(tools, steps, decide) {
    const script = scripted(steps);
    const agent = new Agent({ name: 'Tester', model: modelFor(script), tools });
    const runner = new Runner({ tracingDisabled: true, toolNotFoundBehavior: 'return_error_to_model' });
    let result = await runner.run(agent, 'Go.');
    while (result.interruptions.length > 0) {
      // Through text, as a host that waits for a person would store it.
      const state = await RunState.fromString(agent, result.state.toString());
      for (const item of state.getInterruptions()) {
        if (decide(item.name, JSON.parse(item.arguments))) state.approve(item);
        else state.reject(item);
      }
      result = await runner.run(agent, state);
    }
    return script.results;
  },
  withoutApproval: (tools) => tools.map((tool) => ({ ...tool, needsApproval: async () => false })),
};
