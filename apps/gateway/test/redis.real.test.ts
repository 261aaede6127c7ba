import fs from 'node:fs';
import { createClient } from '@redis/client';
import { digestOf, unknownEntries } from '@toolcharter/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openLedger, revoke } from '../src/index.ts';
import { openState } from '../src/state/open.ts';
import { expectFormat1, FORMAT_1 } from './format-1.ts';
import { startRedis } from './redis-server.ts';
import { clientOf, newFolder, startRig } from './rig.ts';

const RENT = { to: 'landlord', amount: 900 };
const SOON = { timeout: 30_000, interval: 100 };

async function twoReplicas(options = {}) {
  const redis = await startRedis();
  const one = await startRig({ store: redis.url, ...options });
  const two = await startRig({ ...one.options, bank: one.bank, home: newFolder() });
  return { redis, one, two, bank: one.bank };
}

const ready = ({ agent }) => vi.waitUntil(async () => (await agent.get('/readyz')).ok, SOON);

test('replicas share approvals, keys, revocations and the audit trail', async () => {
  const { one, two, bank } = await twoReplicas();
  const key = { 'Idempotency-Key': 'rent' };
  const id = (await one.agent.call('pay', RENT, key)).error.approval_id;
  expect((await two.approver.get('/v1/approvals')).data.approvals).toMatchObject([{ id }]);
  const decisions = await Promise.all([one.approver.decide(id), two.approver.decide(id)]);
  expect(decisions.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await one.agent.call('pay', RENT, { ...key, 'Approval-Id': id })).ok).toBe(true);
  expect((await two.agent.call('pay', RENT, key)).meta.replayed).toBe(true);
  expect(bank.payments).toHaveLength(1);
  expect((await two.approver.get('/v1/audit')).data.entries.map(({ outcome }) => outcome)).toEqual([
    'OK',
    'OK',
    'NOT_CONFIRMED',
  ]);
  expect((await one.approver.get('/v1/decisions')).data.decisions).toHaveLength(1);

  await revoke({ token: one.agent.token }, { ...one.options, home: newFolder() });
  expect((await clientOf(two.gateway.url, one.agent.token).call('list_payments')).status).toBe(401);
});

test("replicas share a caller's limit and a service's", async () => {
  const { redis, one, two } = await twoReplicas({ limits: { requestsPerMinute: 3 } });
  const statuses = [];
  for (const { agent } of [one, two, one, two]) statuses.push((await agent.call('list_payments')).status);
  expect(statuses).toEqual([200, 200, 200, 429]);

  const states = await Promise.all([0, 1].map(() => openState({ env: {}, home: newFolder(), store: redis.url })));
  for (const state of states) onTestFinished(() => state.close());
  expect(await states[0].turn('bank', 0.01)).toBe(0);
  expect(await states[1].turn('bank', 0.01)).toBeGreaterThan(50_000);
});

test('while the store is down, writes are refused, reads go on, and nothing is lost', async () => {
  const { redis, one, two, bank } = await twoReplicas();
  const id = (await one.agent.call('pay', RENT)).error.approval_id;
  await one.approver.decide(id);
  const revoked = await one.as({ contract: 'teller' });
  await revoke({ token: revoked.token }, one.options);
  await revoked.call('list_payments');

  // The store dies while a write is at the service.
  bank.beforeReply = redis.kill;
  const key = { 'Idempotency-Key': 'caught' };
  expect((await one.agent.call('add_note', { text: 'caught' }, key)).ok).toBe(true);
  bank.beforeReply = async () => {};

  const refusals = [
    await one.agent.call('pay', RENT, { 'Approval-Id': id }),
    await one.agent.call('add_note', { text: 'refused' }),
    await one.agent.call('add_note', { text: 'refused' }, { 'Idempotency-Key': 'refused' }),
    await one.approver.decide(id),
  ];
  for (const { error } of refusals) expect(error).toMatchObject({ code: 'DOWNSTREAM', retryable: true });
  expect((await one.agent.call('list_payments')).ok).toBe(true);
  expect((await revoked.call('list_payments')).status).toBe(401);
  expect((await one.agent.get('/readyz')).status).toBe(503);
  expect((await one.agent.get('/metrics')).text).toContain('toolcharter_store_up 0');
  expect([bank.payments.length, bank.notes.length]).toEqual([0, 1]);

  // Even a replica that stops before the store is back loses nothing.
  await one.gateway.close();
  await redis.start();
  await startRig({ ...one.options, bank });
  await ready(two);
  expect((await two.agent.call('add_note', { text: 'caught' }, key)).meta.replayed).toBe(true);
  expect((await two.agent.call('pay', RENT, { 'Approval-Id': id })).ok).toBe(true);
  expect((await two.approver.get('/v1/audit?outcome=DOWNSTREAM')).data.entries).toHaveLength(3);
  expect((await two.approver.get('/v1/audit?effect=read')).data.entries).toHaveLength(1);
});

test('a store that hangs is treated as down, and a claim that lands late is withdrawn', async () => {
  const { redis, one, bank } = await twoReplicas();
  const state = await openState({ env: {}, home: newFolder(), store: redis.url });
  onTestFinished(() => state.close());
  redis.signal('SIGSTOP');
  const claim = state.ledger.swap('late', undefined, { format: 1, id: 'late', revision: 'r', state: 'sending' });
  await expect(claim).rejects.toThrow('DOWNSTREAM');
  expect((await one.agent.call('add_note', { text: 'x' })).error.code).toBe('DOWNSTREAM');
  expect((await one.agent.call('list_payments')).ok).toBe(true);
  redis.signal('SIGCONT');
  await vi.waitFor(async () => expect(await state.ledger.list()).toEqual([]), SOON);
  await ready(one);
  expect((await one.agent.call('add_note', { text: 'x' })).ok).toBe(true);
  expect(bank.notes).toHaveLength(1);
});

test('a person can list the unknown writes in the shared ledger', async () => {
  const { one, bank } = await twoReplicas();
  bank.beforeReply = async (response) => response.destroy();
  expect(await one.agent.call('add_note', { text: 'x' }, { 'Idempotency-Key': 'lost' })).toMatchObject({ status: 424 });
  const { ledger, close } = await openLedger(one.options);
  onTestFinished(close);
  expect(await unknownEntries(ledger, Date.now())).toMatchObject([{ key: 'lost', caller: 'payroll-bot' }]);
});

test('a store that cannot be reached stops the start, without showing its password', async () => {
  const redis = await startRedis();
  await redis.kill();
  const error = await startRig({ store: redis.url.replace('//', '//:hunter2@') }).catch((thrown) => thrown);
  expect(error.message).toMatch(/^Cannot reach the store at 127.0.0.1/);
  expect(error.message).not.toContain('hunter2');
});

test('keys and an outbox in format 1 open', async () => {
  const { url } = await startRedis();
  const client = await createClient({ url }).connect();
  for (const line of fs.readFileSync(`${FORMAT_1}/redis/commands.jsonl`, 'utf8').trim().split('\n'))
    await client.sendCommand(JSON.parse(line));
  client.destroy();
  const home = newFolder();
  const outbox = `${home}/gateway/outbox/${digestOf([new URL(url).host, '']).slice(0, 12)}`;
  fs.cpSync(`${FORMAT_1}/redis/outbox`, outbox, { recursive: true });
  expect(await expectFormat1('redis', { home, store: url })).toEqual([
    'list_payments OK',
    'pay OK',
    ...Array(4).fill('pay NOT_CONFIRMED'),
  ]);
});
