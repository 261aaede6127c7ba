import { expect, test } from 'vitest';
import { hostConfiguration, MCP_HOSTS } from '../../src/mcp/hosts.ts';
import { catalogWith } from './catalog.ts';

const catalog = catalogWith([]);
Object.assign(catalog.services.desk, { baseUrlEnv: 'DESK_BASE_URL', auth: { login: { env: 'DESK_LOGIN' } } });
const ARGS = ['C:\\My "tools"\\bin.js'];

test.each(MCP_HOSTS)('%s is given the path as text, and the names of the settings in use', (host) => {
  const { text } = hostConfiguration(host, catalog, ARGS, {
    DESK_LOGIN_USERNAME: 'ann',
    DESK_LOGIN_PASSWORD: 'hunter2',
    OTHER: 'x',
  });
  expect(text).toContain(JSON.stringify(ARGS[0]));
  expect([...new Set(text.match(/DESK_\w+|OTHER|hunter2/g))]).toEqual([
    'DESK_BASE_URL',
    'DESK_LOGIN_USERNAME',
    'DESK_LOGIN_PASSWORD',
  ]);
});

test("a host is told to pass on the settings that choose the ledger and the network, and not the gateway's secret", () => {
  const env = { TOOLCHARTER_PROFILE: 'ci', XDG_STATE_HOME: '/state', https_proxy: 'p', TOOLCHARTER_SECRET: 's' };
  expect(hostConfiguration('codex', catalog, ARGS, env).text).toContain(
    'env_vars = ["DESK_BASE_URL","DESK_LOGIN","TOOLCHARTER_PROFILE","XDG_STATE_HOME","https_proxy"]',
  );
});

test("behind a gateway, a host is given none of the services' settings", () => {
  const { text } = hostConfiguration('vscode', catalog, ARGS, {
    TOOLCHARTER_GATEWAY_URL: 'http://gateway.test',
    DESK_LOGIN: 'a:b',
  });
  expect(Object.keys(JSON.parse(text).servers.desk.env)).toEqual([
    'TOOLCHARTER_GATEWAY_URL',
    'TOOLCHARTER_GATEWAY_TOKEN',
  ]);
});
