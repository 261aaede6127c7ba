import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { TOOLCHARTER } from '../scenarios/generated.ts';
import { json } from '../scenarios/upstream.ts';
import { connect } from './mcp-clients.ts';
import { ISSUE, installedProject, node, REPOSITORY } from './project.ts';

const project = installedProject();

/** Bundles a program into one file, in a folder that holds nothing else. */
async function bundled(contents, format = 'esm', resolveDir = project.folder) {
  const outfile = path.join(fs.mkdtempSync(path.join(project.folder, 'out-')), format === 'esm' ? 'a.mjs' : 'a.cjs');
  await build({ stdin: { contents, resolveDir }, outfile, format, bundle: true, platform: 'node', logLevel: 'error' });
  return outfile;
}

test('one function of the runtime works in a bundle', async () => {
  const program = "import { parseJson } from '@toolcharter/runtime'; console.log(parseJson('9007199254740993'));";
  expect((await node([await bundled(program, 'esm', import.meta.dirname)])).stdout).toBe('9007199254740993n\n');
});

test.each(['esm', 'cjs'])('the generated SDK and agent tools work in one %s file', async (format) => {
  const out = path.join(project.folder, 'sdk');
  await node([TOOLCHARTER, 'generate', 'sdk', '--contract', 'triage', '--out', out], { cwd: REPOSITORY });
  const file = await bundled(
    `import { createTools } from '@example/agent-tools/triage';
    import { createClient } from './sdk/index.js';
    const options = { confirm: () => true };
    const [search, , , write] = createTools({ ...options, search: true });
    Promise.all([
      createClient(options).createIssue({ title: 'One' }),
      search.execute({ query: 'issue' }),
      write.execute({ name: 'create_issue', input: { title: 'Two' } }),
    ]).then((all) => console.log(all.map(({ ok }) => ok).join()));`,
    format,
  );
  const { env, methods } = await project.forge(json(201, ISSUE));
  expect(await node([file], { env })).toMatchObject({ stdout: 'true,true,true\n', stderr: '' });
  expect(methods()).toEqual(['POST', 'POST']);
});

test('the generated MCP server works in one file', async () => {
  const file = await bundled(`import ${JSON.stringify(project.bin)};`);
  const { env } = await project.forge(json(200, [ISSUE]));
  const { client, tools, said } = await connect('1.x', [file, '--contract', 'triage'], env);
  onTestFinished(() => client.close());
  expect(tools.map(({ name }) => name)).toContain('list_issues');
  expect((await client.callTool({ name: 'list_issues' })).structuredContent.data).toMatchObject([{ number: 7 }]);
  expect(said()).toBe('');
});
