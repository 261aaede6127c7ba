// A contract as a command line: what the CLI's generator and the CLI itself must agree on.
export {
  type ExitCode,
  exitCodes,
  GLOBAL_FLAGS,
  type GlobalFlag,
  OUTPUT_FORMATS,
  type OutputFormat,
  OWN_COMMANDS,
  SHELLS,
} from './built-ins.ts';
export { type CommandHelp, describeCommand, type FlagHelp, factsOf, typeName } from './describe.ts';
export { environmentOf, type Variable } from './environment.ts';
export { exampleOf, shellWord } from './example.ts';
export { openCatalog, packCatalog } from './packed.ts';
export { fieldFlags, type InputFlag, inputFlags, type Shape, shapeOf } from './shape.ts';
export type { CommandCatalog, Listed } from './tree.ts';
