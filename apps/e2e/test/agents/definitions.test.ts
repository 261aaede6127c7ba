import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { TOOLCHARTER } from '../scenarios/generated.ts';
import { json } from '../scenarios/upstream.ts';
import { PROVIDERS } from './loops/providers.ts';
import { ISSUE, installedProject, node, REPOSITORY, TOKEN } from './project.ts';

const project = installedProject();
const tools = (...flags) => node([TOOLCHARTER, 'tools', '--contract', 'triage', ...flags], { cwd: REPOSITORY });
const evaluate = (code) => node(['--input-type=module', '-e', code], { cwd: project.folder });

describe('the package', () => {
  test('gives no way to a client or a credential', async () => {
    const { env } = await project.forge(json(200, [ISSUE]));
    const module = await project.load('triage');
    expect(Object.keys(module).sort()).toEqual(['createTools', 'tools']);
    const made = module.createTools({ env });
    await made.find(({ name }) => name === 'list_issues').execute();
    for (const tool of made)
      expect(Object.keys(tool).sort()).toEqual([
        'description',
        'effect',
        'execute',
        'inputSchema',
        'name',
        'needsConfirmation',
      ]);
    expect(inspect(made, { depth: null, showHidden: true })).not.toContain(TOKEN);
  });

  test.each(['runtime/agent.front', 'triage.data', 'mcp.bin'])('does not export %s', async (entry) => {
    expect((await evaluate(`import '@example/agent-tools/${entry}'`)).stderr).toContain(
      'ERR_PACKAGE_PATH_NOT_EXPORTED',
    );
  });

  test('needs a framework only for the entry of that framework', async () => {
    expect(
      await evaluate("import '@example/agent-tools/triage'; import '@example/agent-tools/triage/providers'"),
    ).toMatchObject({ code: 0 });
    expect((await evaluate("import '@example/agent-tools/triage/ai-sdk'")).stderr).toContain(
      "Cannot find package 'ai'",
    );
  });
});

describe('dispatch', () => {
  test('answers in the shape of each provider', async () => {
    const { createTools } = await project.load('triage/providers');
    const { env } = await project.forge(json(404, {}));
    const answers = await Promise.all(
      Object.entries(PROVIDERS).map(([name, { call }]) => createTools(name, { env }).dispatch(call('list_issues', {}))),
    );
    const text = expect.stringContaining('"code":"NOT_FOUND"');
    expect(answers).toEqual([
      { role: 'tool', tool_call_id: 'c1', content: text },
      { type: 'function_call_output', call_id: 'c1', output: text },
      { type: 'tool_result', tool_use_id: 'c1', content: text, is_error: true },
      { functionResponse: { id: 'c1', name: 'list_issues', response: expect.objectContaining({ ok: false }) } },
    ]);
    expect(() => createTools('antropic')).toThrow('Did you mean "anthropic"?');
  });

  test.each([
    ['{"state":"op', 'INVALID_ARGS'],
    ['[1]', 'INVALID_ARGS'],
    ['', undefined],
    ['{"state":null,"continue_from":null}', undefined],
  ])('reads the strict arguments %j', async (text, code) => {
    const { env } = await project.forge(json(200, [ISSUE]));
    const { dispatch } = (await project.load('triage/providers')).createTools('openai', { env, strict: true });
    const { content } = await dispatch({ id: 'c1', function: { name: 'list_issues', arguments: text } });
    expect(JSON.parse(content).error?.code).toBe(code);
  });

  test('enforces what the provider could not be told', async () => {
    const { env, requests } = await project.forge(json(201, ISSUE));
    const { notes, dispatch } = (await project.load('triage/providers')).createTools('anthropic', {
      env,
      strict: true,
      confirm: () => true,
    });
    expect(notes).toContainEqual({ tool: 'create_issue', input: 'title', message: 'maxLength cannot be expressed' });
    expect((await dispatch({ id: 'c1', name: 'create_issue', input: { title: 'x'.repeat(121) } })).content).toContain(
      'at most 120',
    );
    expect(requests).toEqual([]);
  });
});

describe('toolcharter tools', () => {
  test('says where each input goes, and leaves out pinned and reserved ones', async () => {
    const comment = JSON.parse((await tools()).stdout).find(({ name }) => name === 'comment_on_issue');
    expect(comment).toMatchObject({
      effect: 'write',
      command: ['issues', 'comment'],
      http: { method: 'POST', path: '/repos/{owner}/{repo}/issues/{index}/comments' },
      inputs: [
        { name: 'number', in: 'path', wireName: 'index' },
        { name: 'text', in: 'body', wireName: 'body' },
      ],
    });
    expect(Object.keys(comment.inputSchema.properties)).toEqual(['number', 'text', 'idempotency_key']);
  });

  test("prints a provider's definitions, with its notes on stderr", async () => {
    const { stdout, stderr } = await tools('--format', 'openai', '--strict');
    expect(JSON.parse(stdout).map((tool) => tool.function.strict)).toEqual([true, true, true, true]);
    expect(stderr).toContain('note: create_issue.title: maxLength cannot be expressed');
    expect((await tools('--format', 'gemini', '--strict')).code).toBe(2);
  });

  test('shows that search costs under 1,000 tokens', async () => {
    const costs = (await tools('--search', '--cost')).stdout.match(/^ *\d+/gm).map(Number);
    const total = costs.pop();
    expect(costs).toHaveLength(4);
    expect(total).toBe(costs.reduce((sum, each) => sum + each));
    expect(total).toBeLessThan(1000);
  });
});
