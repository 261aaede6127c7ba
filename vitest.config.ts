import { defineConfig } from 'vitest/config';

const real = '**/*.real.test.ts';

// `real` holds the tests that need a program besides Node: Gitea, Redis, Chromium, a shell or a package install.
export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'main',
          include: ['{packages,apps}/*/test/**/*.test.ts'],
          exclude: [real, '**/node_modules/**'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'real',
          include: [`{packages,apps}/*/test/${real}`],
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
