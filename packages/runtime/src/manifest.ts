import type { Reason } from './reasons.ts';

/** A JSON value. An integer that a `number` cannot hold exactly is a `bigint`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export type SchemaType = 'null' | 'boolean' | 'integer' | 'number' | 'string' | 'array' | 'object';

/**
 * JSON Schema 2020-12, as the compiler normalises it: never a bare boolean (`{}` allows all, `{not: {}}` nothing), no
 * `nullable`, and no `required` that names a `readOnly` property of an input or a `writeOnly` one of an output.
 */
export interface Schema {
  /** Always `#/$defs/KEY`, where KEY matches `[A-Za-z0-9_.-]+` and is a key of `Manifest.schemas`. */
  $ref?: string;
  type?: SchemaType | SchemaType[];
  title?: string;
  description?: string;
  deprecated?: boolean;
  examples?: Json[];
  /** Documentation only; what is sent for a missing input is `Input.default`. */
  default?: Json;
  enum?: Json[];
  const?: Json;
  format?: string;
  /** Compiles with the `u` flag or, failing that, without it. */
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number | bigint;
  maximum?: number | bigint;
  exclusiveMinimum?: number | bigint;
  exclusiveMaximum?: number | bigint;
  multipleOf?: number;
  items?: Schema;
  prefixItems?: Schema[];
  contains?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  minProperties?: number;
  maxProperties?: number;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  readOnly?: boolean;
  writeOnly?: boolean;
  contentEncoding?: string;
  contentMediaType?: string;
  /** Marks an upload. Such a schema is `FILE_SCHEMA`, perhaps with a description. */
  'x-file'?: true;
  /** Only in the self-contained schemas that `standalone` makes. */
  $defs?: Record<string, Schema>;
}

/** Everything under `contracts/`, compiled: every default filled in and every public name derived. */
export interface Manifest {
  format: 1;
  contracts: Record<string, Contract>;
  services: Record<string, Service>;
  /** The targets of every `$ref`; only those that a tool reaches. */
  schemas: Record<string, Schema>;
}

/** A contract without its tools. */
export interface ContractHead {
  name: string;
  version: string;
  purpose: string;
  experimental: boolean;
  say: Partial<Record<Reason, string>>;
  /** The contract-wide pins as written. Tools carry theirs resolved; these bind the client of an adapter. */
  pin: JsonObject;
  never: { writes: boolean; operations: { service: string; method: string; path: string }[] };
}

export interface Contract extends ContractHead {
  tools: Record<string, Tool>;
}

export type Effect = 'read' | 'write';
export type Place = 'path' | 'query' | 'header' | 'cookie' | 'body';

/** Where a value goes. Both keys are absent outside HTTP; `wireName` is absent for the whole body. */
export interface Slot {
  name: string;
  in?: Place;
  wireName?: string;
}

/** An input that callers see. Its schema is `Tool.inputSchema.properties[name]`. */
export interface Input extends Slot {
  /** Kebab-case, without dashes in front, unique in the tool and never one of `BUILT_IN_FLAGS`. */
  flag: string;
  default?: Json;
  example?: Json;
  sensitive?: true;
}

/** A value that is always sent and that callers neither see nor pass. */
export interface Pin extends Slot {
  value: Json;
}

/** One Tool Spec as one contract admits it. */
export interface Tool {
  name: string;
  version: string;
  service: string;
  summary: string;
  description?: string;
  effect: Effect;
  /** A write that removes or overwrites. */
  destructive: boolean;
  /** The SDK's method: the name in camelCase, unique in the contract. */
  method: string;
  /** The CLI's words, unique in the contract, and never the start of another tool's. */
  command: string[];
  inputs: Input[];
  pins: Pin[];
  /**
   * A closed object with one property per input, then `idempotency_key` on a write and `continue_from` on a read that
   * has `paging`, `maxItems` or `maxBytes`. An input with a default is not required.
   */
  inputSchema: Schema & { properties: Record<string, Schema>; required: string[] };
  output: Output;
  binding: Binding;
  paging?: Paging;
  timeoutMs: number;
  /** `never` is `{times: 0, on: []}`. */
  retry: { times: number; on: Reason[] };
  failures: Reason[];
  /** Present exactly on writes. */
  idempotency?: Idempotency;
  /** Whether a person must confirm each call. False on reads and on waived writes. */
  confirm: boolean;
  /** The contract's reason for a waiver, or for a read on an unsafe method. */
  because?: string;
  preview?: string;
  cacheMs?: number;
  fallback?: string;
  deprecated?: { /** `YYYY-MM-DD`, the last day (UTC) that it works. */ sunset: string; replacement?: string };
  experimental?: true;
}

export interface Output {
  /** Dotted path of the part to return. */
  from?: string;
  /** Result field to dotted path, applied to the part or to each of its items. */
  fields?: Record<string, string>;
  /** The field that holds a text reply. */
  text?: string;
  emptyHint?: string;
  maxItems?: number;
  maxBytes?: number;
  /** Describes `data` after shaping; `{}` where nothing is known. A reply with no body is `null`. */
  schema: Schema;
}

/** `page`, `offset`, `cursor` and `size` are wire names; the runtime sets them, so they are not inputs. */
export type Paging = {
  size?: string;
  /** What to send as `size`. */
  pageSize?: number;
  /** The page or offset of the first request, where the operation requires one. */
  start?: number;
  in: 'query' | 'body';
} & (
  | { style: 'page'; page: string; first: number }
  | { style: 'offset'; offset: string }
  | { style: 'cursor'; cursor: string /** Dotted path of the next cursor in the reply. */; next: string }
  | { style: 'link' }
);

/** The header or body field that carries a key is set by the runtime, so it is not an input. */
export type Idempotency =
  | { kind: 'header'; name: string }
  | { kind: 'field'; name: string; in: 'body' | 'query' }
  | { kind: 'natural' }
  | { kind: 'marker' /** An input's name. */; input: string; lookup: { tool: string; with: JsonObject; match: string } }
  | { kind: 'none' };

export type Binding = HttpBinding | AdapterBinding | ProcessBinding | McpBinding;

export type Style =
  | 'simple'
  | 'label'
  | 'matrix'
  | 'form'
  | 'spaceDelimited'
  | 'pipeDelimited'
  | 'tabDelimited'
  | 'deepObject'
  | 'cookie';

/** How one parameter, or one field of a form, is written. */
export interface Serialization {
  style: Style;
  explode: boolean;
  allowReserved?: true;
  /** In Swagger, how each list inside a list is joined. */
  itemStyle?: Style;
  /** When present the value is written as this media type, and `style` does not apply. */
  contentType?: string;
  /** Where `contentType` is a form's, how its fields are written. */
  encoding?: HttpBody['encoding'];
}

export interface Parameter extends Serialization {
  in: Exclude<Place, 'body'>;
  name: string;
  /** OpenAPI 3.2's `in: querystring`: the value, written as `contentType`, is the whole query. */
  wholeQuery?: true;
}

export interface HttpBody {
  kind: 'json' | 'form' | 'multipart' | 'text' | 'binary';
  /** Concrete: never a range such as `image/*`. */
  mediaType: string;
  /** A required body of fields is sent even when no field is given. */
  required: boolean;
  /** By field, for forms and multipart, where the description departs from the defaults. */
  encoding?: Record<string, Partial<Serialization>>;
}

export interface HttpBinding {
  kind: 'http';
  operationId?: string;
  /** In capitals. */
  method: string;
  /** As the description spells it, with any `?query` or `#fragment`. */
  path: string;
  /** The operation's own server, where it differs from the service's. May be relative to the service's address. */
  server?: string;
  /** Those that an input, a pin, paging or idempotency uses. */
  parameters: Parameter[];
  body?: HttpBody;
  /** The `Accept` header. */
  accept?: string;
  /** Alternatives, each a list of `Service.auth` keys that go together. An empty alternative allows no credential. */
  security: string[][];
}

export interface AdapterBinding {
  kind: 'adapter';
  /** Exactly one of `file`, which is relative to the folder that holds `contracts/`, and `package`. */
  file?: string;
  package?: string;
  export: string;
  /** Changes when the code does: a hash of the file and what it imports, or the package's declared version. */
  digest: string;
  /** The tools that a composite may call. */
  uses: string[];
  /** Where the service's description has a place for the contract's pins. They bind the adapter's client. */
  pinnedRoutes?: PinnedRoute[];
}

/** An operation's pinned query, header and body values; or, with no method, the start of a path up to a pinned value. */
export interface PinnedRoute {
  method?: string;
  path: string;
  pins: Pin[];
}

export interface ProcessBinding {
  kind: 'process';
  program: string;
  /** `{name}` inside an argument stands for that input or pin. An argument whose input is absent is left out. */
  args: string[];
  /** The input that is written to standard input. */
  stdin?: string;
  /** The names of the environment variables that the program may see. */
  env: string[];
  stdout: 'text' | 'json';
  maxOutputBytes: number;
  /** Exit code to reason. Zero is success; an unlisted code is `DOWNSTREAM`. */
  exits: Record<string, Reason>;
}

export interface McpBinding {
  kind: 'mcp';
  /** The tool's name on the other server. */
  tool: string;
  /** A server on stdio. Without it, the service's address is a Streamable HTTP endpoint. */
  server?: { program: string; args: string[]; env: string[] };
}

/** Where a credential goes in a request. */
export interface Placement {
  in: 'header' | 'query' | 'cookie';
  name: string;
  prefix?: string;
}

/** One way to authenticate. `env` names the variable that holds its secret, such as `FORGE_TOKEN`. */
export type AuthScheme = { env: string } & (
  | ({ type: 'apiKey' } & Placement)
  | { type: 'bearer' }
  | { type: 'basic' }
  | {
      type: 'oauth2';
      flow: 'client_credentials' | 'refresh_token' | 'device';
      /** Absolute, or relative to the service's address. */
      tokenUrl: string;
      deviceUrl?: string;
      clientId?: string;
      clientAuth: 'basic' | 'body';
      scopes: string[];
    }
  | {
      type: 'login';
      /** Posted to, under the service's address. */
      path: string;
      encoding: 'json' | 'form';
      /** The names of the two fields that are posted. */
      userField: string;
      passwordField: string;
      /** One of: the dotted path of the token in the whole reply, or the name of the cookie that it sets. */
      token?: string;
      cookie?: string;
      /** Dotted path of the token's life in seconds. */
      expiresIn?: string;
      send: Placement;
    }
  | { type: 'signer' }
);

export interface Service {
  name: string;
  /** Absent or relative when neither file gives a whole address; a setting must then supply one. */
  baseUrl?: string;
  /** The variable that replaces `baseUrl`, such as `FORGE_BASE_URL`. */
  baseUrlEnv: string;
  auth: Record<string, AuthScheme>;
  /** The alternatives for requests that belong to no operation: an adapter's client and an MCP server's. */
  security: string[][];
  /** For a service that answers 200 with `{code, data}`. `code` and `data` are dotted paths. */
  envelope?: { code: string; success: Json[]; data?: string; codes: Record<string, Reason> };
  /** Dotted path of the one field of a 4xx reply that callers may see. */
  errorField?: string;
  limits: { maxReplyBytes: number; concurrency?: number; perSecond?: number };
  health?: HttpBinding;
}
