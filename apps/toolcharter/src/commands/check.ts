import { check, renderGithub, renderJson, renderText } from '@toolcharter/checker';
import { compileFolder, today } from '../admitted.ts';
import type { Command } from '../command.ts';

export default {
  flags: {
    format: {
      value: 'FORMAT',
      help: 'How to print the findings',
      choices: ['text', 'json', 'github'],
      default: 'text',
    },
  },
  async run({ dir, flags }, host) {
    const compilation = compileFolder(dir, host);
    const findings = await check(compilation, { today: today(host) });
    if (flags.format === 'json') host.stdout.write(renderJson(findings));
    else
      host.stdout.write(flags.format === 'github' ? renderGithub(findings) : renderText(findings, compilation.files));
    return findings.some(({ severity }) => severity === 'error') ? 1 : 0;
  },
} satisfies Command;
