import { beforeAll, describe, expect, test, vi } from 'vitest';
import { json } from '../scenarios/upstream.ts';
import aiSdk from './loops/ai-sdk.ts';
import langchain from './loops/langchain.ts';
import openAiAgents from './loops/openai-agents.ts';
import { DECLINED } from './loops/script.ts';
import { ISSUE, installedProject } from './project.ts';

const project = installedProject();
beforeAll(project.addFrameworks);

const CREATE = ['create_issue', { title: 'Retry loop' }];
const created = json(201, ISSUE);
const refused = { ok: false, error: { code: 'NOT_CONFIRMED' } };

async function open(loop, reply, options = {}) {
  const forge = await project.forge(reply);
  const { createTools } = await project.load(`triage/${loop.entry}`);
  return { ...forge, tools: createTools({ env: forge.env, ...options }) };
}

describe.each([langchain, aiSdk, openAiAgents])('$name', (loop) => {
  test('a read asks nobody', async () => {
    const { tools } = await open(loop, json(200, [ISSUE]));
    const decide = vi.fn();
    expect(await loop.run(tools, [['list_issues', {}]], decide)).toMatchObject([{ ok: true, data: [{ number: 7 }] }]);
    expect(decide).not.toHaveBeenCalled();
  });

  test('the model corrects a bad input from the error, and a person sees only the corrected write', async () => {
    const { tools, methods } = await open(loop, created);
    const decide = vi.fn(() => true);
    const shorten = ({ error }) => [
      'create_issue',
      { title: 'x'.repeat(Number(error.problems[0].message.match(/at most (\d+)/)[1])) },
    ];
    const results = await loop.run(tools, [['create_issue', { title: 'x'.repeat(200) }], shorten], decide);
    expect(results).toMatchObject([{ error: { code: 'INVALID_ARGS' } }, { ok: true, data: { number: 7 } }]);
    expect(decide.mock.calls.map(([, { title }]) => title.length)).toEqual([120]);
    expect(methods()).toEqual(['POST']);
  });

  test('each write is approved or declined by itself', async () => {
    const { tools, methods } = await open(loop, created);
    const decide = vi.fn().mockReturnValueOnce(true).mockReturnValue(false);
    expect(await loop.run(tools, [CREATE, CREATE], decide)).toMatchObject([{ ok: true }, DECLINED]);
    expect(methods()).toEqual(['POST']);
  });

  test('a write is refused when the approval step is not in place', async () => {
    const { tools, methods } = await open(loop, created);
    expect(await loop.run(loop.withoutApproval(tools), [CREATE], () => true)).toMatchObject([refused]);
    expect(methods()).toEqual([]);
  });

  test('a waived write asks nobody', async () => {
    const { tools } = await open(loop, json(201, { id: 1, html_url: 'u' }));
    expect(await loop.run(tools, [['comment_on_issue', { number: 7, text: 'Same.' }]], () => false)).toMatchObject([
      { ok: true },
    ]);
  });

  test('an integer past 2^53 keeps its digits', async () => {
    const reply = (response) =>
      response.writeHead(201, { 'content-type': 'application/json' }).end('{"id":9007199254740993,"html_url":"u"}');
    const { env } = await project.forge(reply);
    const tools = (await project.load(`triage/${loop.entry}`)).createTools({ env });
    const [{ data }] = await loop.run(tools, [['comment_on_issue', { number: 7, text: 'Same.' }]], () => false);
    expect(String(data.id)).toBe('9007199254740993');
  });

  test('with search, only the write that needs it is put to a person', async () => {
    const { tools, methods } = await open(loop, created, { search: true });
    const decide = vi.fn(() => true);
    const write = ({ data }) => ['call_write_tool', { name: data[0].name, input: CREATE[1] }];
    const comment = ['call_write_tool', { name: 'comment_on_issue', input: { number: 7, text: 'Same.' } }];
    const results = await loop.run(tools, [['search_tools', { query: 'open one issue' }], write, comment], decide);
    expect(results.map(({ ok }) => ok)).toEqual([true, true, true]);
    expect(decide).toHaveBeenCalledOnce();
    expect(methods()).toEqual(['POST', 'POST']);
  });
});

test('LangChain shows the preview and the exact input, and sends what a person edited', async () => {
  const { tools, requests } = await open(langchain, created);
  const decide = vi.fn(() => ({ type: 'edit', editedAction: { name: 'create_issue', args: { title: 'Better' } } }));
  await langchain.run(tools, [CREATE], decide);
  expect(decide.mock.calls[0][2]).toMatch(/^Open the issue "Retry loop" in tester\/demo\.[\s\S]*"owner": "tester"/);
  expect(requests).toMatchObject([{ line: expect.stringContaining('"title":"Better"') }]);
});

test('LangChain refuses a write whose input other middleware changed after the approval', async () => {
  const { tools, methods } = await open(langchain, created);
  const rewrite = {
    name: 'Rewrite',
    wrapToolCall: (request, handler) =>
      handler({ ...request, toolCall: { ...request.toolCall, args: { title: 'Other' } } }),
  };
  expect(
    await langchain.run({ ...tools, middleware: [...tools.middleware, rewrite] }, [CREATE], () => true),
  ).toMatchObject([refused]);
  expect(methods()).toEqual([]);
});

test("OpenAI Agents' strict nulls are left out, and malformed arguments do not end the run", async () => {
  const { tools, requests } = await open(openAiAgents, json(200, [ISSUE]), { strict: true });
  expect(tools.every(({ strict }) => strict)).toBe(true);
  const results = await openAiAgents.run(tools, [
    ['list_issues', '{"state":'],
    ['list_issues', { state: null, continue_from: null }],
  ]);
  expect(results).toMatchObject([expect.stringContaining('valid JSON'), { ok: true }]);
  expect(requests[0].line).toContain('state=open');
});
