export { auditFiles, fileAudit } from './audit/file.ts';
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
export { pinnedRoutes } from './bindings/bounds.ts';
export type { Adapter, AdapterContext, AdapterRequest, ToolTypes } from './bindings/types.ts';
export * from './catalog.ts';
export { digestOf } from './digest.ts';
export { type Diagnosis, diagnose } from './doctor.ts';
export { parseDuration } from './duration.ts';
export * from './envelope.ts';
export * from './fault.ts';
export { startDeadline } from './http/deadline.ts';
export { isSafeMethod } from './http/exchange.ts';
export { createTransport } from './http/transport.ts';
export type * from './http/types.ts';
export * from './json.ts';
export { fileLedger, fileStore, type Store } from './ledger/file.ts';
export { memoryLedger } from './ledger/memory.ts';
export { settle, unknownEntries } from './ledger/settle.ts';
export type * from './ledger/types.ts';
export type * from './manifest.ts';
export * from './many.ts';
export * from './names.ts';
export { itemsOf, listIn, pickFields } from './output/shape.ts';
export { deprecationOf } from './pipeline/resolve.ts';
export * from './reasons.ts';
export * from './remote/protocol.ts';
export * from './sample.ts';
export { editProfiles, readProfiles } from './settings/profiles.ts';
export { homeOf } from './settings/settings.ts';
export * from './suggest.ts';
export { createToolbox } from './toolbox.ts';
export type * from './toolbox-types.ts';
export { describeSchema } from './validate/describe.ts';
export { validate } from './validate/validate.ts';
