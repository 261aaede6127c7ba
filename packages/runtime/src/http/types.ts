/** A request, ready for the wire. Header names are lower case. */
export interface WireRequest {
  method: string;
  /** Scheme, host and port. */
  origin: string;
  /** Path and query, encoded, and sent exactly as given. */
  target: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

/** A whole reply, decompressed. Header names are lower case. */
export interface WireReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

/** Ends an attempt early. Cheaper than an `AbortSignal`, which is made only for code that asks for one. */
export interface Deadline {
  readonly ended: boolean;
  readonly signal: AbortSignal;
  /** Calls the listener when time runs out or the caller cancels. Returns a function that removes it. */
  onEnd(listener: () => void): () => void;
}

/** Sends one request and follows no redirect. Rejects with a `Fault`: `NETWORK`, `TIMEOUT` or `DOWNSTREAM`. */
export interface Transport {
  send(request: WireRequest, deadline: Deadline, maxReplyBytes: number): Promise<WireReply>;
  close(): void | Promise<void>;
}
