import type { Command, Flag } from './command.ts';
import { SUMMARIES } from './summaries.ts';

/** The flags of every command. */
export const SHARED_FLAGS: Record<string, Flag> = {
  dir: { value: 'DIR', help: 'The contracts folder', default: 'contracts' },
  help: { help: 'Show this help' },
};

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join('');
}

function spelling(name: string, flag: Flag): string {
  return flag.value ? `--${name} ${flag.choices?.join('|') ?? flag.value}` : `--${name}`;
}

/** The list of commands. */
export function overview(): string {
  const footer = 'Run "toolcharter COMMAND --help" for its flags, and "toolcharter --version" for the version.';
  return `Usage: toolcharter COMMAND\n\n${columns(Object.entries(SUMMARIES))}\n${footer}\n`;
}

/** A command's name, words and required flags. */
export function usage(name: string, command: Command): string {
  const required = Object.entries(command.flags).filter(([, flag]) => flag.required);
  return ['toolcharter', name, ...(command.words ?? []), ...required.map((each) => spelling(...each))].join(' ');
}

/** One command's help. */
export function commandHelp(name: string, command: Command): string {
  const rows = Object.entries({ ...command.flags, ...SHARED_FLAGS }).map(([flagName, flag]): [string, string] => [
    spelling(flagName, flag),
    flag.default ? `${flag.help} (default: ${flag.default})` : flag.help,
  ]);
  return `Usage: ${usage(name, command)}\n\n${SUMMARIES[name]}.\n\n${columns(rows)}`;
}
