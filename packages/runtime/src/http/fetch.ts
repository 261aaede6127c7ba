import { blankRequest } from './request.ts';
import type { WireReply, WireRequest } from './types.ts';

/** What libraries pass to `fetch`. Their bodies are text or forms. */
export interface FetchInit {
  method?: string;
  headers?: RequestInit['headers'];
  body?: unknown;
}

/** A library's `fetch` arguments as a request for our transport, so that it gets the same proxy and limits. */
export function wireRequestOf(url: string | URL, init: FetchInit = {}): WireRequest {
  const { origin, pathname, search } = new URL(url);
  const request = blankRequest(init.method ?? 'GET', origin, pathname + search);
  Object.assign(request.headers, Object.fromEntries(new Headers(init.headers)));
  if (init.body) request.body = String(init.body);
  return request;
}

/** A reply as `fetch` would give it. */
export function responseOf({ status, headers, body }: WireReply): Response {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(body.length > 0 ? body : null, { status, headers: pairs });
}
