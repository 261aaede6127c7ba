// The token travels in a header and never in a cookie, so a request from another site carries no credential.
const STORED = 'toolcharter-token';
const ANSWER_MS = 15_000;

/** A request that failed. `status` is 0 when nothing answered. */
export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** This tab's token. */
export const session = {
  token: () => sessionStorage.getItem(STORED),
  start: (/** @type {string} */ token) => sessionStorage.setItem(STORED, token.trim()),
  end: () => sessionStorage.removeItem(STORED),
};

/**
 * Asks the gateway, and resolves to the envelope's data. With a body it is a POST.
 * @param {string} path Under `/v1/`.
 * @param {{body?: object, etag?: string}} options With an `etag` that still matches, there is no data.
 */
export async function ask(path, { body, etag } = {}) {
  const reply = await fetch(`v1/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: {
      authorization: `Bearer ${encodeURIComponent(session.token() ?? '')}`,
      ...(etag && { 'if-none-match': etag }),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch(() => undefined);
  if (reply?.status === 304) return { etag };
  const envelope = await reply?.json().catch(() => undefined);
  if (envelope?.ok) return { data: envelope.data, etag: reply?.headers.get('etag') ?? undefined };
  throw new ApiError(envelope?.error?.message ?? 'The gateway is not answering.', envelope ? reply.status : 0);
}
