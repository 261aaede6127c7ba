export { withCommands } from '@toolcharter/runtime/commands';
export type { CliHost } from './host.ts';
export { readInput } from './read-input.ts';
export { runCli } from './run.ts';
