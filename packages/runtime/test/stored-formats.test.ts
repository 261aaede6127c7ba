// fixtures/format-1 is a home folder as the first release wrote it. Never regenerate it: add a folder for a new format.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { fileLedger, readAudit, summarize, unknownEntries } from '../src/index.ts';
import { catalog, folder, route, tool, toolbox } from './auth/rig.ts';

const WRITTEN_AT = Date.parse('2026-12-01T00:00:00Z');
const send = { in: 'header', name: 'authorization', prefix: 'Bearer ' };
const fields = { encoding: 'json', userField: 'user', passwordField: 'password', token: 'token', expiresIn: 'life' };
const FORGE = catalog({
  auth: { session: { type: 'login', env: 'FORGE_SESSION', path: '/login', ...fields, send } },
  tools: [
    tool('list', route('GET', '/notes', [['session']])),
    tool('add', route('POST', '/notes', [['session']]), {
      effect: 'write',
      inputs: [{ name: 'text', in: 'body', wireName: 'text' }],
      idempotency: { kind: 'marker', input: 'text', lookup: { tool: 'list', with: {}, match: 'text' } },
    }),
  ],
});

function opened(replies, later = 1000) {
  const home = folder();
  fs.cpSync(`${import.meta.dirname}/fixtures/format-1`, home, { recursive: true });
  const sent = [];
  const transport = {
    async send(request) {
      sent.push(request);
      const body = Buffer.from(JSON.stringify(replies[`${request.method} ${request.target}`]));
      return { status: 200, headers: { 'content-type': 'application/json' }, body };
    },
  };
  return { home, sent, box: toolbox(FORGE, { home, profile: 'dev', transport, now: () => WRITTEN_AT + later }) };
}

test('a finished key replays', async () => {
  const { box, sent } = opened({});
  const result = await box.call('add', { text: 'a', idempotency_key: 'done' });
  expect(result).toMatchObject({ data: { id: 1 }, meta: { replayed: true } });
  expect(sent).toEqual([]);
});

test('an unknown write is listed, and is found by the marker that it was sent with', async () => {
  const { box, home } = opened({
    'GET /notes': [{ id: 2, text: 'b\n\n<!-- toolcharter:dffa03036a96cfd4ecc93ee6772b7212 -->' }],
  });
  expect(await unknownEntries(fileLedger(`${home}/ledger`), WRITTEN_AT)).toMatchObject([{ key: 'lost' }]);
  expect((await box.call('add', { text: 'b', idempotency_key: 'lost' })).data.id).toBe(2);
});

test("the profile's address and the cached token are used", async () => {
  const { box, sent } = opened({ 'GET /notes': [] });
  await box.call('list');
  expect(sent).toMatchObject([{ origin: 'https://forge.test', headers: { authorization: 'Bearer cached-token' } }]);
});

test('the stored login earns a new token once that one has expired', async () => {
  const { box, sent } = opened({ 'POST /login': { token: 'new' }, 'GET /notes': [] }, 7_200_000);
  await box.call('list');
  expect(JSON.parse(sent[0].body)).toEqual({ user: 'ann', password: 'stored-password' });
});

test('the audit log is counted', async () => {
  const stats = await summarize(readAudit(opened({}).home));
  expect(stats).toMatchObject([{ tool: 'add', calls: 2, ok: 1, reasons: { OUTCOME_UNKNOWN: 1 } }]);
});
