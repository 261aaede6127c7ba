import fs from 'node:fs';
import path from 'node:path';
import { createClient } from '@example/sdk/orders-desk';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { brief, type Env, ROOT, run, TOOLCHARTER } from './shell.ts';

/** What was done, and what came of it. */
export type Step = [action: string, result: string];

const DELETE_SPEC = `format: 1
tool: delete_order
version: 1.0.0
allowedBy: [orders-desk]
summary: Delete one order for good.
effect: write
http: deleteOrder
idempotency: natural
`;

/** The contracts as they are. */
export async function checkSteps(): Promise<Step[]> {
  return [['toolcharter check', (await run(TOOLCHARTER, ['check'], {})).split('\n').at(-1) ?? '']];
}

/** A read, a write that nobody confirmed, and a confirmed one. */
export async function cliSteps(env: Env): Promise<Step[]> {
  const step = async (line: string, exit: number): Promise<Step> => {
    const output = await run(path.join(ROOT, 'apps/cli/generated/bin/orders-desk'), line.split(' '), { env, exit });
    return [`orders-desk ${line}`, brief(JSON.parse(output))];
  };
  return [
    await step('orders get --id 2', 0),
    await step('orders create --item Oolong', 9),
    await step('orders create --item Oolong --yes', 0),
  ];
}

/** The host program confirms. */
export async function sdkSteps(env: Env): Promise<Step[]> {
  let asked = '';
  const client = createClient({
    env,
    confirm({ preview }) {
      asked = preview;
      return true;
    },
  });
  const read = await client.getOrder({ id: 1 });
  const write = await client.createOrder({ item: 'Jasmine', quantity: 2 });
  return [
    ['client.getOrder({ id: 1 })', brief(read)],
    [`client.createOrder(…), confirming: ${asked}`, brief(write)],
  ];
}

/** The official client's user confirms, by elicitation. */
export async function mcpSteps(env: Env): Promise<Step[]> {
  const client = new Client({ name: 'tour', version: '1.0.0' }, { capabilities: { elicitation: { form: {} } } });
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { confirm: true } }));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [path.join(ROOT, 'packages/agent-tools/bin.js'), '--contract', 'orders-desk'],
      env,
    }),
  );
  const call = async (name: string, input: Record<string, unknown>): Promise<string> => {
    const [first] = (await client.callTool({ name, arguments: input })).content;
    return first?.type === 'text' ? brief(JSON.parse(first.text)) : '';
  };
  try {
    const { tools } = await client.listTools();
    return [
      [`get_order, one of: ${tools.map(({ name }) => name).join(', ')}`, await call('get_order', { id: 3 })],
      ['create_order, confirmed by elicitation', await call('create_order', { item: 'Sencha' })],
    ];
  } finally {
    await client.close();
  }
}

/** A Tool Spec for the delete, added to a copy of the contracts, with no entry to allow it. */
export async function rejectionSteps(scratch: string): Promise<Step[]> {
  for (const part of ['orders', 'orders-desk.contract.yaml']) {
    fs.cpSync(path.join(ROOT, 'contracts', part), path.join(scratch, 'contracts', part), { recursive: true });
  }
  fs.writeFileSync(path.join(scratch, 'contracts/orders/tools/delete_order.yaml'), DELETE_SPEC);
  const { findings } = JSON.parse(await run(TOOLCHARTER, ['check', '--format', 'json'], { cwd: scratch, exit: 1 }));
  const { rule, message } =
    (findings as { rule: string; message: string }[]).find((each) => each.rule === 'no-contract-entry') ?? {};
  return [['toolcharter check, after adding orders/tools/delete_order.yaml', `${rule}: ${message}`]];
}
