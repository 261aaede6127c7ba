import { execFile } from 'node:child_process';
import path from 'node:path';
import { exitCodeOf } from '@toolcharter/runtime';
import { expect } from 'vitest';

export default {
  name: 'CLI',
  async open({ generated, catalog, env }) {
    let stderr = '';
    return {
      async call(tool, input, confirm) {
        const words = catalog.tool(tool)?.command ?? tool.split('_').reverse();
        const flags = Object.entries(input).map(([name, value]) => `--${name.replaceAll('_', '-')}=${value}`);
        const argv = [path.join(generated.cli, 'bin.js'), ...words, ...flags, ...(confirm ? ['--yes'] : [])];
        const ended = await new Promise((resolve) =>
          execFile(process.execPath, argv, { env, maxBuffer: 1e8 }, (error, out, err) =>
            resolve({ code: error?.code ?? 0, out, err }),
          ),
        );
        stderr += ended.err;
        const envelope = JSON.parse(ended.out);
        expect(ended.code).toBe(exitCodeOf(envelope));
        return envelope;
      },
      said: () => stderr,
      close: async () => {},
    };
  },
};
