import { issueToken } from '@toolcharter/gateway';
import { expect, test } from 'vitest';
import { startRedis } from '../../gateway/test/redis-server.ts';
import { BANK, clientOf, newFolder, newSecret, startBank } from '../../gateway/test/rig.ts';
import { folderWith, toolcharter } from '../../toolcharter/test/toolcharter.ts';
import { serve } from './gateway-process.ts';

const WRITES = 2000;
const AT_ONCE = 24;
const KILL_AT = 900;

test('two replicas take 2,000 keyed writes, each repeated to both, while one is killed', async () => {
  const [bank, redis] = await Promise.all([startBank(), startRedis()]);
  const cwd = folderWith(BANK);
  const env = { ...bank.env, TOOLCHARTER_SECRET: newSecret(), TOOLCHARTER_REDIS_URL: redis.url };
  const replicas = await Promise.all([0, 1].map(() => serve(cwd, { ...env, TOOLCHARTER_HOME: newFolder() })));
  const clients = async (grant) => {
    const token = await issueToken(env.TOOLCHARTER_SECRET, grant);
    return replicas.map(({ url }) => clientOf(url, token));
  };
  const [agents, approvers] = [await clients({ contract: 'teller' }), await clients({ approver: 'on-call' })];

  // The kill comes while the service holds several writes, so some are done and never answered.
  bank.beforeReply = async () => {
    const count = bank.payments.length;
    if (count >= KILL_AT) await (count < KILL_AT + AT_ONCE - 1 ? replicas[0].exited : replicas[0].signal('SIGKILL'));
  };
  const toBoth = async (each, send) => (await Promise.allSettled(each.map(send))).flatMap(({ value }) => value ?? []);

  const outcomes = [];
  async function pay(amount) {
    const input = { to: 'supplier', amount };
    const key = { 'Idempotency-Key': `payment-${amount}` };
    const asked = await toBoth(agents, (agent) => agent.call('pay', input, key));
    const [id, ...others] = new Set(asked.map(({ error }) => error.approval_id));
    expect(others).toEqual([]);
    await toBoth(approvers, (approver) => approver.decide(id));

    const headers = { ...key, 'Approval-Id': id };
    const order = amount % 2 ? agents : agents.toReversed();
    const replies = await toBoth([...order, ...order], (agent) => agent.call('pay', input, headers));
    expect(new Set(replies.flatMap(({ data }) => data?.id ?? [])).size).toBeLessThan(2);
    const last = await agents[1].call('pay', input, headers);
    outcomes[amount] = last.ok ? 'OK' : last.error.code;

    // The spent approval under a new key: if it worked, the service would see this amount twice.
    const reused = await agents[amount % 2]
      .call('pay', input, { 'Idempotency-Key': `again-${amount}`, 'Approval-Id': id })
      .catch(() => undefined);
    if (!reused) return;
    expect(reused.error.code).toBe('NOT_CONFIRMED');
    await approvers[1].decide(reused.error.approval_id, 'decline');
  }
  let next = 0;
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (next < WRITES) await pay(next++);
    }),
  );

  const paid = new Set(bank.payments.map(({ amount }) => amount));
  const ended = (outcome) => outcomes.flatMap((each, amount) => (each === outcome ? amount : []));
  const [done, unknown, unsent] = ['OK', 'OUTCOME_UNKNOWN', 'NOT_CONFIRMED'].map(ended);
  console.log(
    `${done.length} done, ${unknown.length} unknown, ${unsent.length} not sent; the service saw ${bank.payments.length}.`,
  );
  expect(await replicas[0].exited).toBeNull();
  expect(bank.payments).toHaveLength(paid.size);
  expect(done.filter((amount) => !paid.has(amount))).toEqual([]);
  expect(unsent.filter((amount) => paid.has(amount))).toEqual([]);
  expect(done.length + unknown.length + unsent.length).toBe(WRITES);
  expect(unknown.length).toBeGreaterThan(0);
  expect(unknown.length + unsent.length).toBeLessThanOrEqual(AT_ONCE);

  const listed = JSON.parse((await toolcharter(['ledger', 'list', '--format', 'json'], { cwd, env })).stdout).unknown;
  expect(listed.map(({ key }) => key).sort()).toEqual(unknown.map((amount) => `payment-${amount}`).sort());
});
