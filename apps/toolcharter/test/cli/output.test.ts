import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { LABEL, PARCELS, REPORT, TOKEN } from './depot.ts';
import { depotCli } from './in-process.ts';

const lines = (text) => text.trimEnd().split('\n');

describe('formats', () => {
  test('JSON is one envelope, and keeps the digits of a long integer', async () => {
    const { stdout, stderr } = await (await depotCli()).cli('parcels create --yes --name box');
    expect(stdout).toMatch(/^\{"ok":true,"data":\{"id":9007199254740993\},"meta":\{.*\}\}\n$/);
    expect(stderr).toBe('');
  });

  test.each(['1.1', '1.2'])('YAML reads back as the envelope in version %s', async (version) => {
    const { cli } = await depotCli();
    expect(parse((await cli('parcels list --all --output yaml')).stdout, { version })).toEqual(
      (await cli('parcels list --all')).json,
    );
  });

  test('YAML escapes what a strict reader would refuse or fold', async () => {
    const tags = ['=', 'a\u007f\u009b', 'b\u0085c\u2028d\n'];
    const line = ['parcels create --name box --dry-run --format yaml --tags', JSON.stringify(tags)];
    const { stdout } = await (await depotCli()).cli(line);
    expect(parse(stdout).data.input.tags).toEqual(tags);
    expect(stdout).toMatch(/^[\n -~]*$/);
    expect(stdout).toContain('- "="');
  });

  test('a terminal that is too narrow for every column is told which are left out', async () => {
    const screen = { terminal: true, columns: 24, env: { NO_COLOR: '1' } };
    const { stdout } = await (await depotCli()).cli('parcels list --human --fields owner,id,name', screen);
    expect(lines(stdout)).toEqual(['id  name', '1   上海的包裹', '2   =SUM(A1)', '(No room for owner.)']);
  });

  test('CSV keeps text as text and numbers as numbers', async () => {
    const { stdout } = await (await depotCli()).cli('parcels list --all --format csv --fields name,weight');
    expect(stdout).toBe(`name,weight\n上海的包裹,-5\n'=SUM(A1),2\n"red \u001b[31m\nline",3\nno,4\n"a, ""b""",5\n`);
  });

  test('a table aligns Chinese text and shows control characters as escapes', async () => {
    const { stdout } = await (await depotCli()).cli('parcels list --all --human --fields name,owner.login');
    expect(lines(stdout).slice(0, 4)).toEqual([
      'name                  owner.login',
      '上海的包裹            ada',
      '=SUM(A1)              bo',
      'red \\u001b[31m\\nline  cy',
    ]);
  });

  test('colour and narrowing are for a terminal alone', async () => {
    const { cli } = await depotCli();
    const line = 'parcels list --all --format table --fields name,id';
    expect((await cli(line, { terminal: true })).stdout).toContain('\u001b[1mname');
    const narrow = (await cli(line, { terminal: true, columns: 18, env: { NO_COLOR: '1' } })).stdout;
    expect(lines(narrow)[3]).toBe('red \\u001b[31…  3');
    expect(narrow).not.toContain('\u001b');
  });

  test('one object is a line for each field', async () => {
    const { stdout } = await (await depotCli()).cli('parcels peek --id 3 --human');
    expect(stdout).toBe('id    3\nname  red \\u001b[31m\n      line\n');
  });

  test('formats with no place for meta or a failure use standard error', async () => {
    const { cli } = await depotCli();
    expect((await cli('parcels list --format csv')).stderr).toContain('There is more. Pass --all, or --continue-from ');
    const failed = await cli('parcels get --id 99 --human');
    expect([failed.code, failed.stdout, failed.stderr]).toEqual([4, '', 'NOT_FOUND: The depot says not_found.\n']);
  });

  test('--fields warns of a field that no row has', async () => {
    const { json } = await (await depotCli()).cli('parcels get --id 2 --fields id,nmae');
    expect([json.data, json.meta.warnings]).toEqual([
      { id: 2 },
      ['The result has no field "nmae". Did you mean "name"?'],
    ]);
  });
});

describe('pages', () => {
  test('--continue-from takes the next page, and --all takes them all', async () => {
    const { cli } = await depotCli();
    const first = (await cli('parcels list')).json;
    expect((await cli(`parcels list --continue-from ${first.meta.next}`)).json.data).toEqual(PARCELS.slice(2, 4));
    expect((await cli('parcels list --all')).json).toMatchObject({ data: PARCELS, meta: { has_more: false } });
    expect(lines((await cli('parcels list --all --format ndjson')).stdout).map((line) => JSON.parse(line))).toEqual(
      PARCELS,
    );
  });

  test('--all puts together an item that was too large for one result', async () => {
    const { cli } = await depotCli();
    expect(typeof (await cli('report skim')).json.data).toBe('string');
    expect((await cli('report skim --all')).json.data).toEqual(PARCELS);
  });

  test('--all joins a text that was cut', async () => {
    const { json } = await (await depotCli()).cli('report read --all');
    expect(json.data.text === REPORT).toBe(true);
  });

  test('a failed page fails the command, and ndjson says where to go on', async () => {
    const { cli } = await depotCli();
    expect((await cli('parcels list --all --sort-by broken')).code).toBe(6);
    const { code, stdout } = await cli('parcels list --all --sort-by broken --format ndjson');
    const printed = lines(stdout).map((line) => JSON.parse(line));
    expect([code, printed[0]]).toEqual([6, PARCELS[0]]);
    expect(printed.at(-1)).toMatchObject({ error: { code: 'DOWNSTREAM' }, meta: { next: expect.any(String) } });
  });
});

describe('--out-file', () => {
  test('saves the bytes of a binary reply, or prints them', async () => {
    const { cli, cwd } = await depotCli();
    expect((await cli('labels get --id 1 --out-file a.png')).json.data).toEqual({ file: 'a.png', bytes: 256 });
    expect(fs.readFileSync(`${cwd}/a.png`)).toEqual(LABEL);
    expect((await cli('labels get --id 1 --out-file -')).bytes).toEqual(LABEL);
  });

  test('saves rows in the format that was asked for', async () => {
    const { cli, cwd } = await depotCli();
    expect((await cli('parcels list --fields id --format csv --out-file a.csv')).json.data.file).toBe('a.csv');
    expect(fs.readFileSync(`${cwd}/a.csv`, 'utf8')).toBe('id\n1\n2\n');
  });

  test('leaves the file alone when the call fails', async () => {
    const { cli, cwd } = await depotCli({ kept: 'before' });
    expect((await cli('parcels get --id 99 --out-file kept')).code).toBe(4);
    expect(fs.readFileSync(`${cwd}/kept`, 'utf8')).toBe('before');
  });
});

describe('settings', () => {
  test('--dry-run needs no confirmation, sends nothing and masks the secret', async () => {
    const { cli, requests, url } = await depotCli();
    const { json, stdout } = await cli('parcels create --name box --dry-run');
    expect(json.data).toMatchObject({ needs_confirmation: true, request: { method: 'POST', url: `${url}/parcels` } });
    expect(stdout).not.toContain(TOKEN);
    expect(requests).toEqual([]);
  });

  test('--verbose traces to standard error without the secret', async () => {
    const { json, stderr } = await (await depotCli()).cli('parcels get --id 1 --verbose');
    expect(json.ok).toBe(true);
    expect(stderr).toContain('/parcels/1');
    expect(stderr).not.toContain(TOKEN);
  });

  test('--base-url, --timeout, --profile and --gateway reach the pipeline', async () => {
    const { cli, url, requests } = await depotCli();
    expect((await cli(`parcels get --id 1 --base-url ${url}`, { env: { POST_BASE_URL: 'wrong' } })).code).toBe(0);
    expect((await cli('parcels get --id 408 --timeout 50ms')).json.error.code).toBe('TIMEOUT');
    expect((await cli('parcels get --id 1 --profile none')).json.error.hint).toContain('no profile "none"');
    await cli(`parcels create --name box --gateway ${url} --approval-id a1`, {
      env: { TOOLCHARTER_GATEWAY_TOKEN: 'agent' },
    });
    expect(requests.at(-1)).toMatchObject({
      url: '/v1/tools/create_parcel',
      headers: { authorization: 'Bearer agent', 'approval-id': 'a1' },
    });
  });

  test('auth login stores a piped secret, and logout forgets it', async () => {
    const { cli, requests } = await depotCli();
    const env = { POST_TOKEN: undefined };
    expect((await cli('auth login', { env, terminal: true })).stdout).toContain('Nothing prompts');
    expect((await cli('auth login post --store file', { env, stdin: 'stored-secret\n' })).code).toBe(0);
    expect((await cli('auth status', { env })).json.data).toMatchObject([{ variable: 'POST_TOKEN', set: true }]);
    await cli('parcels get --id 1', { env });
    expect(requests[0].headers.authorization).toBe('Bearer stored-secret');
    await cli('auth logout', { env });
    expect((await cli('parcels get --id 1', { env })).code).toBe(3);
  });
});
