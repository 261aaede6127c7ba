import fs from 'node:fs';
import path from 'node:path';
import { readAudit, summarize } from '@toolcharter/runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { TOOLCHARTER } from '../scenarios/generated.ts';
import { json, stall } from '../scenarios/upstream.ts';
import { CLIENTS, connect, YES } from './mcp-clients.ts';
import { ISSUE, installedProject, node, REPOSITORY, TOKEN } from './project.ts';

const project = installedProject();
const SERVER = [project.bin, '--contract', 'triage'];
const CREATE = { name: 'create_issue', arguments: { title: 'Retry loop' } };
const envelopeOf = (result) => JSON.parse(result.content[0].text);
const raw = (text) => (response) => response.writeHead(201, { 'content-type': 'application/json' }).end(text);

async function open(kind, reply, answer, args = SERVER) {
  const forge = await project.forge(reply);
  const connected = await connect(kind, args, forge.env, answer);
  onTestFinished(() => connected.client.close());
  return { ...forge, ...connected };
}

describe.each(Object.keys(CLIENTS))('the client %s', (kind) => {
  test('lists, reads, and gets our envelope for a bad input', async () => {
    const { client, tools } = await open(kind, json(200, [ISSUE]));
    expect(tools.find(({ name }) => name === 'create_issue')).toMatchObject({
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
      outputSchema: { properties: { data: { anyOf: [{ properties: { number: {}, url: {} } }, {}] } } },
    });
    const read = await client.callTool({ name: 'list_issues' });
    expect(read.structuredContent).toEqual(envelopeOf(read));
    expect(envelopeOf(read).data[0].number).toBe(7);
    const bad = await client.callTool({ name: 'list_issues', arguments: { state: 3 } });
    expect(bad.isError).toBe(true);
    expect(envelopeOf(bad).error).toMatchObject({ code: 'INVALID_ARGS', problems: [{ input: 'state' }] });
  });

  test('writes only on a yes, and an off-schema reply is still a success', async () => {
    const answers = [
      { action: 'decline' },
      { action: 'cancel' },
      { action: 'accept', content: { confirm: false } },
      YES,
    ];
    const answer = vi.fn(() => answers.shift());
    const { client, methods } = await open(kind, raw('{"number":"seven","html_url":9007199254740993}'), answer);
    for (let no = 0; no < 3; no++) expect(envelopeOf(await client.callTool(CREATE)).error.code).toBe('NOT_CONFIRMED');
    expect(methods()).toEqual([]);
    const done = await client.callTool(CREATE);
    expect(done.isError).toBeFalsy();
    expect(done.content[0].text).toContain('"url":9007199254740993');
    expect(done.structuredContent.data).toEqual({ number: 'seven', url: '9007199254740993' });
    expect(methods()).toEqual(['POST']);
    const [{ message, requestedSchema }] = answer.mock.lastCall;
    expect(message).toMatch(/^Open the issue "Retry loop" in tester\/demo\./);
    expect(JSON.parse(message.slice(message.indexOf('{')))).toEqual({
      title: 'Retry loop',
      owner: 'tester',
      repo: 'demo',
    });
    expect(Object.values(requestedSchema.properties)).toMatchObject([{ type: 'boolean' }]);
  });

  test('gets NOT_CONFIRMED if it cannot ask', async () => {
    const { client, methods } = await open(kind, json(201, ISSUE));
    expect(envelopeOf(await client.callTool(CREATE)).error).toMatchObject({
      code: 'NOT_CONFIRMED',
      hint: expect.stringContaining('elicitation'),
    });
    expect(methods()).toEqual([]);
  });
});

test('a write that a 2026 client confirms is one successful call in the stats', async () => {
  const { client, env } = await open('2.x on 2026', json(201, ISSUE), () => YES);
  await client.callTool(CREATE);
  await client.close();
  expect(await summarize(readAudit(env.TOOLCHARTER_HOME))).toMatchObject([{ calls: 1, success_rate: 1 }]);
});

test.each(['1.x', '2.x on 2026'])('the client %s gets a result that is too large to send twice', async (kind) => {
  const dir = fs.mkdtempSync(path.join(project.folder, 'contracts-'));
  for (const file of ['forge', 'prompts', 'triage.contract.yaml', 'change-notes.contract.yaml'])
    fs.cpSync(path.join(REPOSITORY, 'contracts', file), path.join(dir, file), { recursive: true });
  const spec = path.join(dir, 'forge/tools/read_diff.yaml');
  fs.writeFileSync(spec, fs.readFileSync(spec, 'utf8').replace('32768', '7000000'));
  const reply = (response) => response.writeHead(200, { 'content-type': 'text/plain' }).end('x'.repeat(6e6));
  const { client } = await open(kind, reply, undefined, [TOOLCHARTER, 'mcp', '--dir', dir, '--contract', 'triage']);
  const result = await client.callTool({ name: 'read_diff', arguments: { number: 1 } });
  expect(envelopeOf(result).data.diff_text.length).toBe(6e6);
  expect(result.structuredContent.meta.warnings).toEqual([expect.stringContaining('only the text')]);
});

test('a message over the limit ends the connection, after the answer to a running write', async () => {
  const { client } = await open('1.x', (response) => setTimeout(json(201, { id: 1, html_url: 'u' }), 500, response));
  const comment = (text) => client.callTool({ name: 'comment_on_issue', arguments: { number: 1, text } });
  const [running, huge] = await Promise.allSettled([comment('Hi'), comment('x'.repeat(11e6))]);
  expect([envelopeOf(running.value).ok, huge.status]).toEqual([true, 'rejected']);
});

test('cancelling a call closes its request', async () => {
  const cancel = new AbortController();
  const closed = vi.fn();
  const { client, methods } = await open('2.x on 2026', (response) => {
    response.on('close', closed);
    cancel.abort();
  });
  await expect(client.callTool({ name: 'list_issues' }, { signal: cancel.signal })).rejects.toThrow();
  await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 20_000);
  await client.close();
  // A call that ran on would have timed out and been retried.
  expect(methods()).toEqual(['GET']);
});

test("a 2026 answer counts once, for the input that was shown, with the server's own state", async () => {
  const { client, methods } = await open('2.x on 2026', json(201, ISSUE), () => YES);
  const send = (more) => client.callTool({ ...CREATE, ...more }, { allowInputRequired: true });
  const { requestState } = await send({});
  const answered = { requestState, inputResponses: { confirmation: YES } };
  const code = async (more) => envelopeOf(await send({ ...answered, ...more })).error?.code;
  expect((await send({ inputResponses: answered.inputResponses })).resultType).toBe('input_required');
  expect(await code({ requestState: `${requestState.slice(0, 8)}x${requestState.slice(8)}` })).toBe('NOT_CONFIRMED');
  expect(await code({ arguments: { title: 'Other' } })).toBe('NOT_CONFIRMED');
  expect(await code({})).toBeUndefined();
  expect(await code({})).toBe('NOT_CONFIRMED');
  expect(methods()).toEqual(['POST']);
});

test('piped requests are answered after input ends, with long integers exact and no write unasked', async () => {
  const { env, requests } = await project.forge(json(201, { id: 1, html_url: 'u' }));
  const stdin = [
    '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{"name":"pipe","version":"1"}}}',
    'not JSON',
    '{"jsonrpc":"2.0","id":4,"method":"tools/call","params":[]}',
    '{"jsonrpc":"2.0","method":"notifications/initialized"}\r',
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"comment_on_issue","arguments":{"number":9007199254740993,"text":"a\u2028b"}}}',
    JSON.stringify({ jsonrpc: '2.0', id: 3, method: 'tools/call', params: CREATE }),
  ].join('\n');
  const { code, stdout } = await node(SERVER, { env, stdin });
  const results = Object.fromEntries(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(({ id, result, error }) => [id, result ?? error?.code]),
  );
  expect([code, envelopeOf(results[2]).ok, envelopeOf(results[3]).error.code]).toEqual([0, true, 'NOT_CONFIRMED']);
  expect([results.null, results[4]]).toEqual([-32700, -32600]);
  expect(requests).toMatchObject([
    { line: 'POST /repos/tester/demo/issues/9007199254740993/comments {"body":"a\u2028b"}' },
  ]);
});

test('a write that is running when the client leaves is audited as unknown', async () => {
  const { client, env, requests } = await open('1.x', stall);
  client.callTool({ name: 'comment_on_issue', arguments: { number: 1, text: 'Hi' } }).catch(() => {});
  await vi.waitFor(() => expect(requests).toHaveLength(1), 20_000);
  await client.close();
  const logs = fs.readdirSync(env.TOOLCHARTER_HOME, { recursive: true }).filter((file) => /audit.*\.\w+$/.test(file));
  expect(logs.map((file) => fs.readFileSync(path.join(env.TOOLCHARTER_HOME, file), 'utf8')).join()).toContain(
    'OUTCOME_UNKNOWN',
  );
});

describe.each([
  ['the generated server', SERVER],
  ['toolcharter mcp', [TOOLCHARTER, 'mcp', '--dir', path.join(REPOSITORY, 'contracts'), '--contract', 'triage']],
])('%s', (_, args) => {
  test("prints a host's configuration that starts it, and no secret", async () => {
    const { stdout, stderr } = await node([...args, '--search', '--config', 'cursor'], { env: { FORGE_TOKEN: TOKEN } });
    const { triage } = JSON.parse(stdout).mcpServers;
    expect(triage.env).toEqual({ FORGE_TOKEN: `\${env:FORGE_TOKEN}` });
    expect(stderr).toContain('.cursor/mcp.json');
    const { tools, client } = await open('1.x', json(200, [ISSUE]), undefined, triage.args);
    expect(tools.map(({ name }) => name)).toEqual([
      'search_tools',
      'describe_tool',
      'call_read_tool',
      'call_write_tool',
    ]);
    expect(envelopeOf(await client.callTool({ name: 'call_read_tool', arguments: { name: 'list_issues' } })).ok).toBe(
      true,
    );
  });

  test('with --doctor does not start without its credential', async () => {
    const { env } = await project.forge(stall);
    expect(await node([...args, '--doctor'], { env: { ...env, FORGE_TOKEN: '' } })).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('FORGE_TOKEN'),
    });
    expect((await node([...args, '--doctor'], { env })).code).toBe(0);
  });

  test('names the hosts when given another', async () => {
    expect(await node([...args, '--config', 'constructor'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('claude-code'),
    });
  });
});

test('a server of several contracts asks which', async () => {
  expect(await node([project.bin])).toMatchObject({ code: 2, stderr: expect.stringContaining('triage') });
});
