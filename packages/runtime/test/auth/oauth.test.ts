import fs from 'node:fs';
import http from 'node:http';
import Provider from 'oidc-provider';
import { expect, test } from 'vitest';
import { login } from '../../src/index.ts';
import { catalog, clock, folder, listen, service, toolbox } from './rig.ts';

const SECRET = 'hush +:%/secret';
const SCOPES = ['openid', 'offline_access'];
const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';

/** A real authorisation server, and a service that accepts only its tokens. */
async function world(scheme) {
  const server = http.createServer();
  const issuer = await listen(server);
  const client = (client_id, token_endpoint_auth_method, grant_types, more = {}) => ({
    client_id,
    token_endpoint_auth_method,
    grant_types,
    redirect_uris: [],
    response_types: [],
    ...more,
  });
  const provider = new Provider(issuer, {
    clients: [
      client('basic', 'client_secret_basic', ['client_credentials'], { client_secret: SECRET }),
      client('body', 'client_secret_post', ['client_credentials'], { client_secret: SECRET }),
      client('cli', 'none', [DEVICE_GRANT, 'refresh_token']),
    ],
    features: {
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      devInteractions: { enabled: false },
    },
    scopes: [...SCOPES, 'read'],
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { ClientCredentials: 100, AccessToken: 100, DeviceCode: 600, Grant: 600, IdToken: 100, RefreshToken: 600 },
  });
  server.on('request', provider.callback());
  const grants = [];
  provider.on('grant.success', ({ oidc }) => grants.push(oidc.params.grant_type));
  const { url } = await service(async ({ headers }) => {
    const value = headers.authorization.replace('Bearer ', '');
    const token = (await provider.ClientCredentials.find(value)) ?? (await provider.AccessToken.find(value));
    return token ? { body: token.scope } : { status: 401 };
  });
  const token = {
    type: 'oauth2',
    env: 'FORGE_TOKEN',
    tokenUrl: `${issuer}/token`,
    deviceUrl: `${issuer}/device/auth`,
    clientAuth: 'basic',
    scopes: SCOPES,
    ...scheme,
  };

  async function approval() {
    const grant = new provider.Grant({ accountId: 'ann', clientId: 'cli' });
    grant.addOIDCScope(SCOPES.join(' '));
    return { accountId: 'ann', grantId: await grant.save(), scope: SCOPES.join(' ') };
  }
  async function answer(userCode, given) {
    await Object.assign(await provider.DeviceCode.findByUserCode(userCode.replace('-', '')), given).save();
  }
  return { provider, grants, approval, answer, given: catalog({ baseUrl: url, auth: { token } }) };
}

test.each(['basic', 'body'])('client credentials, sent in the %s way', async (clientAuth) => {
  const { given, grants } = await world({ flow: 'client_credentials', clientAuth, scopes: ['read'] });
  const box = toolbox(given, { env: { FORGE_TOKEN_CLIENT_ID: clientAuth, FORGE_TOKEN: SECRET } });
  const results = await Promise.all(Array.from({ length: 20 }, () => box.call('get')));
  expect([new Set(results.map(({ data }) => data)), grants]).toEqual([new Set(['read']), ['client_credentials']]);

  const wrong = toolbox(given, { env: { FORGE_TOKEN_CLIENT_ID: clientAuth, FORGE_TOKEN_CLIENT_SECRET: 'hush-wrong' } });
  expect((await wrong.call('get')).error).toMatchObject({
    code: 'FORBIDDEN',
    hint: expect.stringContaining('FORGE_TOKEN'),
  });
  expect([box.log, wrong.log].join()).not.toContain('hush');
});

test('a rotated refresh token is kept for the next process', async () => {
  const { given, grants, provider, approval } = await world({ flow: 'refresh_token', clientId: 'cli' });
  const first = await new provider.RefreshToken({
    ...(await approval()),
    client: await provider.Client.find('cli'),
    gty: 'device_code',
  }).save();
  const { now, pass } = clock();
  const options = { env: { FORGE_TOKEN: first }, home: folder(), now };
  for (let round = 0; round < 3; round++) {
    const results = await Promise.all([1, 2, 3].map(() => toolbox(given, options).call('get')));
    expect(results.map(({ error }) => error)).toEqual([undefined, undefined, undefined]);
    pass(101_000);
  }
  expect(grants).toEqual(Array(3).fill('refresh_token'));
  const spent = await toolbox(given, { env: options.env }).call('get');
  expect(spent.error).toMatchObject({ code: 'FORBIDDEN', hint: expect.stringMatching(/invalid_grant.*auth login/) });
});

test('the device flow polls until a person approves, and later calls refresh by themselves', async () => {
  const { given, grants, approval, answer } = await world({ flow: 'device', clientId: 'cli' });
  const { now, pass } = clock();
  const options = { env: {}, home: folder(), now };
  expect((await toolbox(given, options).call('get')).error.hint).toContain('auth login');

  let shown: { url: string; code: string };
  const waits = [];
  const sleep = async (ms) => waits.push(ms) === 2 && answer(shown.code, await approval());
  await login(given, { ...options, sleep }, { store: 'file', showCode: (code) => (shown = code) });
  expect([waits, shown.url]).toEqual([[5000, 5000], expect.stringContaining(shown.code)]);

  const stored = new Set();
  for (let round = 0; round < 3; round++) {
    expect((await toolbox(given, options).call('get')).data).toBe('openid offline_access');
    stored.add(fs.readFileSync(`${options.home}/logins.json`, 'utf8'));
    pass(101_000);
  }
  expect([grants, stored.size]).toEqual([[DEVICE_GRANT, 'refresh_token', 'refresh_token'], 3]);
});

test('a device login that is denied stores nothing', async () => {
  const { given, answer } = await world({ flow: 'device', clientId: 'cli' });
  const home = folder();
  let userCode = '';
  const sleep = () => answer(userCode, { error: 'access_denied' });
  const denied = login(given, { env: {}, home, sleep }, { store: 'file', showCode: ({ code }) => (userCode = code) });
  await expect(denied).rejects.toMatchObject({
    reason: 'FORBIDDEN',
    details: { hint: expect.stringContaining('access_denied') },
  });
  expect(fs.readdirSync(home)).toEqual([]);
});

test.each([
  [{ body: { access_token: 'abcd', token_type: 'Bearer', expires_in: '60' } }, undefined],
  [{ body: { access_token: 'abcd' } }, undefined],
  [
    { body: { access_token: 'abcd', token_type: 'bot', scope: ['a'], refresh_token: null, expires_in: null } },
    undefined,
  ],
  [{ body: { error: 'invalid_client', error_description: 'upstream text' } }, 'FORBIDDEN'],
  [{ body: 'upstream text' }, 'DOWNSTREAM'],
  [{ status: 400, body: { error: 'upstream text' } }, 'FORBIDDEN'],
  [{ status: 401, body: 'upstream text' }, 'FORBIDDEN'],
  [{ status: 429 }, 'RATE_LIMITED'],
  [{ status: 404 }, 'MISCONFIGURED'],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'DOWNSTREAM'],
])('a token endpoint that answers %j gives %s', async (reply, code) => {
  const { url } = await service((request) => (request.url === '/oauth/token' ? reply : {}));
  const token = {
    type: 'oauth2',
    env: 'FORGE_TOKEN',
    flow: 'client_credentials',
    tokenUrl: '/oauth/token',
    clientId: 'a',
    clientAuth: 'basic',
    scopes: [],
  };
  const result = await toolbox(catalog({ baseUrl: `${url}/api`, auth: { token } }), {
    env: { FORGE_TOKEN: SECRET },
  }).call('get');
  expect(result.error?.code).toBe(code);
  expect(JSON.stringify(result)).not.toContain('upstream');
});

test('a client id with punctuation reaches a server that does not decode it', async () => {
  const { url, requests } = await service(() => ({ body: { access_token: 'abcd', token_type: 'Bearer' } }));
  const token = {
    type: 'oauth2',
    env: 'FORGE_TOKEN',
    flow: 'client_credentials',
    tokenUrl: 'token',
    clientId: 'my-app_1.0',
    clientAuth: 'basic',
    scopes: [],
  };
  await toolbox(catalog({ baseUrl: url, auth: { token } }), { env: { FORGE_TOKEN: 'a-b_c.d~' } }).call('get');
  expect(atob(requests[0].headers.authorization.slice(6))).toBe('my-app_1.0:a-b_c.d~');
});
