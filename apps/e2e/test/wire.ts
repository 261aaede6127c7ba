// Runs a wire case through the command alone: import, check, list the tools, call one, and look at what a loopback
// server received. An input is given by wire location, so a case does not depend on the names that we derive.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { stringifyJson } from '@toolcharter/runtime';
import { expect, onTestFinished } from 'vitest';
import { folderWith, toolcharter } from '../../toolcharter/test/toolcharter.ts';

const DONE = { headers: { 'content-type': 'application/json' }, body: '{"done":true}' };

async function startServer(description, reply) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    if (request.url === '/openapi.yaml') return response.end(fs.readFileSync(description));
    const body = Buffer.concat(await request.toArray());
    requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(reply.bodyBase64 ? Buffer.from(reply.bodyBase64, 'base64') : reply.body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { requests, origin: `http://127.0.0.1:${server.address().port}` };
}

function toolInput(tool, given = {}) {
  const entries = Object.entries(given).flatMap(([place, values]) => {
    const whole = place === 'body' && tool.inputs.find((each) => each.in === 'body' && each.wireName === undefined);
    if (whole) return [[whole.name, values]];
    // The input that takes a write's key has no wire location of its own.
    if (place === 'named') return Object.entries(values);
    return Object.entries(values).map(([wireName, value]) => {
      const match = tool.inputs.find((each) => each.in === place && each.wireName === wireName);
      expect(match, `an input for ${place} ${wireName}`).toBeDefined();
      return [match.name, value];
    });
  });
  return Object.fromEntries(entries);
}

// The order of different keys is free; the order of one key's values is not.
const byKey = (pairs) => pairs.toSorted(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
const segments = (text) => text.split('/').map(decodeURIComponent);

async function formOf({ body, headers }) {
  const form = await new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData();
  return Promise.all([...form].map(async ([key, part]) => [key, typeof part === 'string' ? part : await part.text()]));
}

async function expectRequest(sent, want, credentials) {
  const [sentPath, query = ''] = sent.url.split(/\?(.*)/s);
  expect(sent.method).toBe(want.method);
  if ('target' in want) expect(sent.url).toBe(want.target);
  else {
    expect(segments(sentPath)).toEqual(segments(want.path));
    expect(byKey([...new URLSearchParams(query)])).toEqual(byKey(want.query ?? []));
  }
  for (const [name, value] of Object.entries(want.headers ?? {})) {
    expect(name === 'content-type' ? sent.headers[name]?.split(';')[0] : sent.headers[name], name).toBe(value);
  }
  for (const secret of Object.values(credentials)) {
    expect(JSON.stringify([sent.url, sent.headers]).includes(secret), secret).toBe(
      JSON.stringify(want).includes(secret),
    );
  }
  if ('json' in want) expect(JSON.parse(sent.body)).toEqual(want.json);
  if ('text' in want) expect(sent.body.toString()).toBe(want.text);
  if ('base64' in want) expect(sent.body.toString('base64')).toBe(want.base64);
  if ('form' in want) expect(byKey(await formOf(sent))).toEqual(byKey(want.form));
  for (const bytes of want.holds ?? []) expect(sent.body.toString('latin1')).toContain(bytes);
}

/** Runs one case against the description in a file. */
export async function runWireCase(description, wireCase) {
  const { operation, input, reply = DONE, expect: want, baseUrl = 'origin+', credentials = {} } = wireCase;
  const { requests, origin } = await startServer(description, reply);
  const fromDocument = baseUrl === 'from-document';
  const env = fromDocument ? {} : { API_BASE_URL: baseUrl.replace('origin+', origin) };
  for (const [scheme, secret] of Object.entries(credentials)) {
    env[`API_${scheme.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase()}`] = secret;
  }
  const cwd = folderWith();
  const succeed = async (...argv) => {
    const { code, stdout, stderr } = await toolcharter(argv, { cwd, env });
    expect(code, `${argv[0]}: ${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  const source = fromDocument ? `${origin}/openapi.yaml` : description;
  await succeed('import', source, '--service', 'api', '--contract', 'everything', '--allow', 'all');
  await succeed('check');
  const tools = JSON.parse(await succeed('tools', '--contract', 'everything', '--format', 'json'));
  expect(new Set(tools.map((tool) => tool.name)).size).toBe(tools.length);
  for (const tool of tools) {
    expect(tool.name).toMatch(/^[a-z][a-z0-9_]{0,63}$/);
    for (const each of tool.inputs) expect(each.name).toMatch(/^[A-Za-z_][A-Za-z0-9_]{0,63}$/);
  }
  const tool = tools.find(({ http }) => http.method === operation.method && http.path === operation.path);
  expect(tool, `a tool for ${operation.method} ${operation.path}`).toBeDefined();
  const given = stringifyJson(toolInput(tool, input));
  const { code, stdout } = await toolcharter(
    ['call', tool.name, '--contract', 'everything', '--yes', '--input', given],
    { cwd, env },
  );
  if (want.refused) {
    expect([code, requests.length, JSON.parse(stdout).error?.code], stdout).toEqual([2, 0, 'INVALID_ARGS']);
    return;
  }
  expect([code, requests.length], stdout).toEqual([0, 1]);
  await expectRequest(requests[0], want.request, credentials);
  if ('result' in want) expect(JSON.parse(stdout).data).toEqual(want.result);
  if ('resultText' in want) expect(stdout).toContain(want.resultText);
}

/**
 * Runs a case that is written in short: `at` is `METHOD /path`, `operation` its Operation Object, `root` anything else
 * in the description, and `sent` the request that must follow. Without `sent` or a result, the input must be refused.
 */
export function runShortCase({ at = 'GET /x', operation = {}, root = {}, sent, result, ...rest }) {
  const [method, route] = at.split(' ');
  const described = { responses: { 200: { description: 'Done' } }, ...operation };
  const standard = /^(GET|PUT|POST|DELETE|OPTIONS|HEAD|PATCH|QUERY)$/.test(method);
  const item = standard ? { [method.toLowerCase()]: described } : { additionalOperations: { [method]: described } };
  const version = root.swagger ? {} : { openapi: '3.1.0' };
  const document = { ...version, info: { title: 'Case', version: '1' }, paths: { [route]: item }, ...root };
  const file = path.join(folderWith({ 'openapi.json': stringifyJson(document) }), 'openapi.json');
  const request = { method, path: route, ...(typeof sent === 'string' ? { target: sent } : sent) };
  const want = result !== undefined ? { request, result } : sent === undefined ? { refused: true } : { request };
  return runWireCase(file, { ...rest, operation: { method, path: route }, expect: want });
}
