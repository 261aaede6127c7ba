import path from 'node:path';
import { startDemo } from '@toolcharter/demo';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, REPOSITORY, toolcharter } from '../../../toolcharter/test/toolcharter.ts';
import { startGitea } from '../gitea.ts';
import { audit, faultRun } from './run.ts';

const named = (count, job) =>
  Array.from({ length: count }, (_, index) => `write-${index}-end`).map((name, index) => ({
    name,
    ...job(name, index),
  }));

async function sdkFor(contract) {
  const out = folderWith();
  expect((await toolcharter(['generate', 'sdk', '--contract', contract, '--out', out], { cwd: REPOSITORY })).code).toBe(
    0,
  );
  return path.join(out, 'index.js');
}

test('1,000 keyed writes to the demo, under every kind of fault, make no duplicate and lose no success', async () => {
  const demo = await startDemo({ tokenLifeMs: 4000 });
  const revoking = setInterval(() => demo.documents.tokens.clear(), 7000);
  onTestFinished(() => demo.close().then(() => clearInterval(revoking)));
  const [orders, library, home] = [await sdkFor('orders-desk'), await sdkFor('library'), folderWith()];

  const { succeeded, figures } = await faultRun({
    target: demo.origin,
    seed: 1,
    envFor: (url) => ({
      ...demo.env,
      TOOLCHARTER_HOME: home,
      ORDERS_BASE_URL: `${url}/shop`,
      DOCUMENTS_BASE_URL: `${url}/library`,
    }),
    jobs: named(1000, (name, index) =>
      index % 2
        ? { sdk: orders, method: 'createOrder', input: { item: name, idempotency_key: name } }
        : { sdk: library, method: 'createDocument', input: { title: name, idempotency_key: name } },
    ),
  });

  console.log(JSON.stringify({ ...figures, logins: demo.documents.logins }));
  const held = [
    ...demo.orders.orders.map(({ item, id }) => [item, id]),
    ...demo.documents.documents.map(({ title, id }) => [title, id]),
  ];
  expect(audit(succeeded, held, ({ id }) => id)).toEqual({ duplicates: [], missing: [] });
  expect(Math.min(...Object.values(figures.struck), figures.kills, demo.documents.logins - 1)).toBeGreaterThan(0);
  expect(succeeded.size).toBeGreaterThan(800);
});

test('100 keyed writes to Gitea, which ignores idempotency keys, make no duplicate and lose no success', async () => {
  const gitea = await startGitea();
  onTestFinished(gitea.stop);
  const [sdk, home] = [await sdkFor('triage'), folderWith()];

  const { succeeded, figures } = await faultRun({
    target: gitea.url,
    seed: 1,
    envFor: (url) => ({ TOOLCHARTER_HOME: home, FORGE_BASE_URL: `${url}/api/v1`, FORGE_TOKEN: gitea.token }),
    jobs: named(100, (name) => ({ sdk, method: 'createIssue', input: { title: name, idempotency_key: name } })),
  });

  console.log(JSON.stringify(figures));
  const issues = await Promise.all(
    [1, 2, 3, 4, 5].map((page) => gitea.get(`/repos/tester/demo/issues?type=issues&limit=50&page=${page}`)),
  );
  const held = issues.flat().map(({ title, number }) => [title, number]);
  expect(audit(succeeded, held, ({ number }) => number)).toEqual({ duplicates: [], missing: [] });
  expect(Math.min(figures.struck['lost reply'], figures.kills)).toBeGreaterThan(0);
  expect(succeeded.size).toBeGreaterThan(60);
});
