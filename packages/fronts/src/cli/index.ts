export type { CliHost } from './host.ts';
export { readInput } from './read-input.ts';
export { runCli } from './run.ts';
export { UsageError } from './usage-error.ts';
