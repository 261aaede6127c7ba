// Values are exported by name. Bundling to one file, esbuild never initialises a module that it reaches through
// `export *` in a package without side effects, if a dynamic import reaches that module too.

export { auditFiles, fileAudit } from './audit/file.ts';
export { auditRefusal } from './audit/refusal.ts';
export { readAudit, summarize, type ToolStats } from './audit/summary.ts';
export type * from './audit/types.ts';
export {
  authStatus,
  type CredentialChoice,
  type CredentialStatus,
  type LoginRequest,
  login,
  logout,
} from './auth/commands.ts';
export type * from './auth/types.ts';
export { batched } from './batches.ts';
export { pinnedRoutes } from './bindings/bounds.ts';
export type { Adapter, AdapterContext, AdapterRequest, ToolTypes } from './bindings/types.ts';
export {
  type Catalog,
  catalogOf,
  reachable,
  refKey,
  resolveSchema,
  type SchemaSource,
  schemasOf,
  standalone,
  subschemas,
  toolsOf,
} from './catalog.ts';
export { digestOf } from './digest.ts';
export { type Diagnosis, diagnose } from './doctor.ts';
export { parseDuration } from './duration.ts';
export {
  type Envelope,
  type ErrorBody,
  exitCodeOf,
  type Failure,
  failure,
  type Meta,
  type Problem,
  type Success,
} from './envelope.ts';
export { exitWhenWritten } from './exit.ts';
export { Fault, type FaultDetails, isFault } from './fault.ts';
export { startDeadline } from './http/deadline.ts';
export { isSafeMethod } from './http/exchange.ts';
export * from './http/media.ts';
export { splitPathKey } from './http/path-key.ts';
export { createTransport } from './http/transport.ts';
export type * from './http/types.ts';
export { canonicalJson, isObject, own, parseJson, stringifyJson, valueAt } from './json.ts';
export { fileLedger, fileStore, type Store } from './ledger/file.ts';
export { memoryLedger } from './ledger/memory.ts';
export { settle, unknownEntries } from './ledger/settle.ts';
export type * from './ledger/types.ts';
export type * from './manifest.ts';
export { type BatchCall, batch, pages } from './many.ts';
export {
  AGENT_LIMITS,
  BUILT_IN_COMMANDS,
  BUILT_IN_FLAGS,
  CONTINUE_INPUT,
  FILE_SCHEMA,
  type FileInput,
  KEY_INPUT,
  MARKER_LENGTH,
} from './names.ts';
export { itemsOf, listIn, pickFields } from './output/shape.ts';
export { isRetryable, REASONS, type Reason, sentenceFor } from './reasons.ts';
export { ANY_APPROVAL, afterExpiry, GATEWAY_HEADERS, LONGEST_POLL_MS } from './remote/protocol.ts';
export { type SampleOptions, sampleOf } from './sample.ts';
export { partsOf } from './schema-parts.ts';
export { editProfiles, readProfiles } from './settings/profiles.ts';
export { homeOf } from './settings/settings.ts';
export { closest, didYouMean } from './suggest.ts';
export { createToolbox } from './toolbox.ts';
export type * from './toolbox-types.ts';
export { validate } from './validate/validate.ts';
