import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createClient } from '@example/sdk/orders-desk';
import { brief, type Env, ROOT, run, TOOLCHARTER } from './shell.ts';

const WAIT_MS = 15 * 60_000;

/** Starts the gateway, has an agent with no credential ask for a write, and waits for a person to decide on the page. */
export async function approvalTour(demoEnv: Env, say: (line: string) => void): Promise<void> {
  const env = { ...demoEnv, TOOLCHARTER_SECRET: randomBytes(32).toString('hex') };
  const gateway = spawn(process.execPath, [TOOLCHARTER, 'serve', '--port', '0'], {
    env,
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    const [listening] = await once(gateway.stdout, 'data');
    const url = /http\S+/.exec(String(listening))?.[0] ?? '';
    const token = await run(TOOLCHARTER, ['token', '--contract', 'orders-desk', '--caller', 'shop-agent'], { env });
    const agent = createClient({ env: {}, gateway: { url, token } });
    const order = { item: 'Matcha', quantity: 3 };
    await agent.listOrders();
    const held = await agent.createOrder(order);
    say(`\nGateway\n  An agent with no credential asks for an order\n    ${brief(held)}`);
    say(
      `  Approve or decline it here:\n\n${await run(TOOLCHARTER, ['token', '--approver', 'you', '--link', url], { env })}\n`,
    );
    const decided = await agent.createOrder(order, {
      approvalId: held.ok ? undefined : held.error.approval_id,
      waitMs: WAIT_MS,
    });
    say(`  The agent got\n    ${brief(decided)}\n\nThe page stays open until you press Ctrl-C.`);
    await once(gateway, 'exit');
  } finally {
    gateway.kill();
  }
}
