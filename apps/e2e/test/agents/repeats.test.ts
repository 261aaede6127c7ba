// Every scripted conversation here calls its first tool under the same id, as some real models do.
import { Command, MemorySaver } from '@langchain/langgraph';
import { Agent, Runner, RunState } from '@openai/agents';
import { generateText } from 'ai';
import { createAgent } from 'langchain';
import { beforeAll, expect, test } from 'vitest';
import { json } from '../scenarios/upstream.ts';
import aiSdk, * as aiSdkLoop from './loops/ai-sdk.ts';
import langchain, * as langchainLoop from './loops/langchain.ts';
import openAiAgents, * as openAiAgentsLoop from './loops/openai-agents.ts';
import { PROVIDERS } from './loops/providers.ts';
import { scripted } from './loops/script.ts';
import { ISSUE, installedProject } from './project.ts';

const project = installedProject();
beforeAll(project.addFrameworks);

const CREATE = ['create_issue', { title: 'Retry loop' }];
const replayed = { ok: true, data: { number: 7 }, meta: { replayed: true, idempotency_key: expect.any(String) } };

async function open(entry) {
  return { ...(await project.forge(json(201, ISSUE))), ...(await project.load(`triage/${entry}`)) };
}

test.each([langchain, aiSdk, openAiAgents])('$name writes in each of two identical conversations', async (loop) => {
  const { createTools, env, methods } = await open(loop.entry);
  const tools = createTools({ env });
  await loop.run(tools, [CREATE], () => true);
  await loop.run(tools, [CREATE], () => true);
  expect(methods()).toEqual(['POST', 'POST']);
});

test('a LangChain checkpoint that is resumed in two places writes once', async () => {
  const { createTools, env, methods } = await open('langchain');
  const script = scripted([CREATE]);
  const config = { configurable: { thread_id: 'one' } };
  const agentOn = (checkpointer) =>
    createAgent({ model: langchainLoop.modelFor(script), ...createTools({ env }), checkpointer });
  const saver = new MemorySaver();
  await agentOn(saver).invoke({ messages: 'Go.' }, config);
  const copy = Object.assign(new MemorySaver(), structuredClone({ storage: saver.storage, writes: saver.writes }));
  for (const each of [saver, copy]) {
    await agentOn(each).invoke(new Command({ resume: { decisions: [{ type: 'approve' }] } }), config);
  }
  expect(script.results).toMatchObject([replayed]);
  expect(methods()).toEqual(['POST']);
});

test('an AI SDK approval that is sent again, to another tool set, writes once', async () => {
  const { createTools, env, methods } = await open('ai-sdk');
  const messages = [];
  await aiSdk.run(createTools({ env }), [CREATE], () => true, messages);
  const again = scripted([CREATE]);
  await generateText({ model: aiSdkLoop.modelFor(again), tools: createTools({ env }), messages });
  expect(again.results).toMatchObject([replayed]);
  expect(methods()).toEqual(['POST']);
});

test("an OpenAI Agents state that is resumed twice writes once for each run's id", async () => {
  const { createTools, env, methods } = await open('openai-agents');
  const script = scripted([CREATE]);
  const tools = createTools({ env, runId: ({ id }) => id });
  const agent = new Agent({ name: 'Tester', model: openAiAgentsLoop.modelFor(script), tools });
  const runner = new Runner({ tracingDisabled: true });
  for (const id of ['first', 'second']) {
    const stored = (await runner.run(agent, 'Go.', { context: { id } })).state.toString();
    for (let time = 0; time < 2; time++) {
      const state = await RunState.fromString(agent, stored);
      state.approve(state.getInterruptions()[0]);
      await runner.run(agent, state);
    }
    expect(script.results).toMatchObject([replayed]);
  }
  expect(methods()).toEqual(['POST', 'POST']);
});

test.each(Object.entries(PROVIDERS))("a call from %s writes once for each reply's id", async (provider, format) => {
  const { createTools, env, methods } = await open('providers');
  const { dispatch } = createTools(provider, { env, confirm: () => true });
  const replays = [];
  for (const replyId of ['a', 'a', 'b', undefined, undefined]) {
    replays.push(format.envelope(await dispatch(format.call(...CREATE), { replyId })).meta.replayed === true);
  }
  expect(replays).toEqual([false, true, false, false, false]);
  expect(methods()).toHaveLength(4);
});
