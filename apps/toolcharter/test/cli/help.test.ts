import { BUILT_IN_COMMANDS, BUILT_IN_FLAGS } from '@toolcharter/runtime';
import { GLOBAL_FLAGS, OWN_COMMANDS } from '@toolcharter/runtime/commands';
import { expect, test } from 'vitest';
import { depotCli } from './in-process.ts';

test('help describes exactly the names that the compiler keeps free', () => {
  const flags = [...GLOBAL_FLAGS.map(({ flag }) => flag), 'continue-from', 'idempotency-key'];
  expect(flags.sort()).toEqual([...BUILT_IN_FLAGS].sort());
  expect(new Set(OWN_COMMANDS.map(({ command }) => command[0]))).toEqual(new Set(BUILT_IN_COMMANDS));
});

test.each(['', 'parcels', 'parcels create', 'auth', 'auth login', 'completion'])(
  '"%s" has help in both forms',
  async (words) => {
    const { cli } = await depotCli();
    const { code, stdout } = await cli(`${words} --help`);
    const { data } = (await cli(`help ${words} --format json`)).json;
    expect(code).toBe(0);
    expect((await cli(`${words} -h`)).stdout).toBe(stdout);
    for (const part of [data.usage, data.example, '--dry-run', '10 OUTCOME_UNKNOWN', 'POST_BASE_URL', 'POST_TOKEN']) {
      expect(stdout).toContain(part);
    }
    expect(data.exitCodes).toContainEqual(expect.objectContaining({ exit: 9, reason: 'NOT_CONFIRMED' }));
  },
);

test("a command's help gives types, ranges, wire names, output and confirmation", async () => {
  const { cli } = await depotCli();
  const { stdout } = await cli('parcels create --help');
  expect(stdout).toMatch(/--name <string> +What <b>it<\/b> is \| called\. \(required; length at most 40\)/);
  expect(stdout).toMatch(/--weight <number> +\(at least -10; at most 50\)/);
  expect(stdout).toMatch(/--input-format <string> +\(sent as format\)/);
  expect(stdout).toMatch(/--speed <string> +\(one of slow, same day\)/);
  expect(stdout).toContain('--address.city <string>');
  expect(stdout).toContain('--lines.0.count <integer>');
  expect(stdout).toContain('nothing is sent without --yes');
  expect(stdout).toMatch(/Output:.*\n {2}owner +object/s);
  const { data } = (await cli('parcels list --help --output json')).json;
  expect(data).toMatchObject({ tool: 'list_parcels', effect: 'read', confirm: false, output: { type: 'object[]' } });
  expect(data.flags[0]).toMatchObject({
    flag: '--sort-by',
    type: 'string',
    required: false,
    wireName: 'sortBy',
    serviceDefault: 'id',
  });
});

test('a deprecated command warns in its help and in the list', async () => {
  const { cli } = await depotCli();
  expect((await cli('parcels peek --help')).stdout).toContain('stops working after 2999-01-01. Use get_parcel.');
  expect((await cli('--help')).stdout).toMatch(/parcels peek .*\(deprecated\)/);
});

test('help for no command is the envelope', async () => {
  const { code, json } = await (await depotCli()).cli('parcles --help');
  expect([code, json.error.message]).toEqual([2, expect.stringContaining('Did you mean "parcels"?')]);
});

test("--version is the contract's", async () => {
  expect((await (await depotCli()).cli('--version')).stdout).toBe('1.2.0\n');
});
