import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { revoke } from '../src/index.ts';
import { startRig } from './rig.ts';

const PAY = { name: 'pay', arguments: { to: 'landlord', amount: 900 } };
const envelopeOf = ({ content }) => JSON.parse(content[0].text);

describe.each([
  ['2025', {}],
  ['2026', { versionNegotiation: { mode: 'auto' } }],
])('a %s client', (era, options) => {
  async function connect({ gateway, agent }, query = '') {
    const client = new Client(
      { name: 'test', version: '1' },
      { capabilities: { elicitation: { form: {} } }, ...options },
    );
    const elicited = vi.fn(async () => ({ action: 'accept', content: { confirm: true } }));
    client.setRequestHandler('elicitation/create', elicited);
    const requestInit = { headers: { authorization: `Bearer ${agent.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${gateway.url}/mcp${query}`), { requestInit }));
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toMatch(era);
    return { client, elicited };
  }

  test('is never asked to confirm, and repeats the call once a person has approved', async () => {
    const rig = await startRig();
    const { client, elicited } = await connect(rig);
    expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
      'add_note',
      'list_payments',
      'pay',
    ]);
    const { error } = envelopeOf(await client.callTool(PAY));
    expect(error.code).toBe('NOT_CONFIRMED');
    await rig.approver.decide(error.approval_id);
    expect((await client.callTool(PAY)).structuredContent).toMatchObject({ ok: true, data: PAY.arguments });
    expect((await client.callTool(PAY)).isError).toBe(true);
    expect(elicited).not.toHaveBeenCalled();
    expect(rig.bank.payments).toHaveLength(1);
  });

  test('can wait for the decision, and can search', async () => {
    const rig = await startRig();
    const result = (await connect(rig, '?wait=50s')).client.callTool(PAY);
    const { id } = await vi.waitUntil(async () => (await rig.approver.get('/v1/approvals')).data.approvals[0], 20_000);
    await rig.approver.decide(id);
    expect(envelopeOf(await result).ok).toBe(true);
    expect((await (await connect(rig, '?search=true')).client.listTools()).tools[0].name).toBe('search_tools');
  });

  test('that is revoked while it waits sends nothing', async () => {
    const rig = await startRig();
    const result = (await connect(rig, '/?wait=50s')).client.callTool(PAY);
    const { id } = await vi.waitUntil(async () => (await rig.approver.get('/v1/approvals')).data.approvals[0], 20_000);
    await revoke({ token: rig.agent.token }, rig.options);
    await rig.approver.decide(id);
    expect(envelopeOf(await result).error.code).toBe('FORBIDDEN');
    expect(rig.bank.payments).toEqual([]);
  });

  test('hears that the approval expired while it waited', async () => {
    const { client } = await connect(await startRig({ limits: { approvalTtlMs: 200 } }), '?wait=50s');
    expect(envelopeOf(await client.callTool(PAY)).error.hint).toContain('expired before');
  });
});

test('a long integer keeps its digits, and a broken body is a JSON-RPC error', async () => {
  const { agent } = await startRig();
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const params = { name: 'pay', arguments: { to: 'x', amount: 9007199254740993n } };
  expect((await agent.post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params }, headers)).text).toContain(
    'Pay 9007199254740993 euros',
  );
  expect(await agent.post('/mcp', '{', headers)).toMatchObject({ status: 400, error: { code: -32700 } });
});
