export { type CheckOptions, check } from './check.ts';
export { renderGithub, renderJson } from './report/machine.ts';
export { counted, printable } from './report/plain.ts';
export { renderText } from './report/text.ts';
export type { CheckFinding } from './rule.ts';
