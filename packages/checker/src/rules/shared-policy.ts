import { lines, type Rule, SAMPLE } from '../rule.ts';

const FAILURES = 'TIMEOUT, FORBIDDEN, NOT_FOUND, DOWNSTREAM';

export const sharedPolicy: Rule = {
  id: 'shared-policy',
  severity: 'error',
  summary: 'Reads and writes have separate timeout and retry policies.',
  reason: 'A short timeout and a retry suit a read. On a write, the same two settings make duplicates.',
  fix: 'Move "timeout" and "retry" under "defaults.read" and "defaults.write".',
  wrong: {
    [SAMPLE.service]: lines(
      'defaults:',
      '  timeout: 3s',
      `  read: { retry: never, failures: [${FAILURES}] }`,
      `  write: { retry: never, failures: [${FAILURES}, CONFLICT] }`,
    ),
  },
  right: {
    [SAMPLE.service]: lines(
      'defaults:',
      `  read: { timeout: 3s, retry: never, failures: [${FAILURES}] }`,
      `  write: { timeout: 10s, retry: never, failures: [${FAILURES}, CONFLICT] }`,
    ),
  },

  check({ compilation }, report) {
    for (const service of compilation.services) {
      const { data } = service;
      for (const key of ['timeout', 'retry', 'failures'] as const) {
        for (const path of [data[key] && [key], data.defaults?.[key] && ['defaults', key]]) {
          if (!path) continue;
          report(service.at(...path), {
            tools: compilation.tools.filter((spec) => spec.service === data.service).map((spec) => spec.data.tool),
            message: `"${key}" is set for the whole of "${data.service}", reads and writes alike.`,
            fix: `Remove it, and set "${key}" under "defaults.read" and under "defaults.write".`,
          });
        }
      }
    }
  },
};
