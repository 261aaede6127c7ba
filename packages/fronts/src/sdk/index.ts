export type {
  Adapter,
  AuditSink,
  CallOptions,
  Confirm,
  Confirmation,
  DryRun,
  Envelope,
  Failure,
  FileInput,
  Json,
  Ledger,
  Reason,
  Signer,
  Success,
} from '@toolcharter/runtime';
export { type ContractData, createClient } from './client.ts';
export type { ClientBase, ClientOptions, FailureError, Method, PagedMethod } from './types.ts';
