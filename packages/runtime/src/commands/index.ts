// A contract as a command line: what the CLI's generator and the CLI itself must agree on.
export * from './built-ins.ts';
export * from './describe.ts';
export * from './environment.ts';
export * from './example.ts';
export * from './packed.ts';
export * from './shape.ts';
export * from './tree.ts';
