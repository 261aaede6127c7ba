export { readDescription } from './description.ts';
export { type Flaw, findingOf } from './node.ts';
export type * from './types.ts';
