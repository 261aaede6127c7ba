import { createRequire } from 'node:module';
import { installed } from '../install.ts';
import type { Server } from './processes.ts';

/** How many requests are kept in flight. */
export const CONNECTIONS = 32;

/** One request, sent again and again to one server. */
export interface Target {
  name: string;
  server: Server;
  path: string;
  token: string;
  body: string;
}

export interface Round {
  calls: number;
  perSecond: number;
  p99Ms: number;
  cpuUsPerCall: number;
}

type Run = Promise<{ non2xx: number; errors: number; duration: number }> & {
  on(event: 'response', listener: (client: unknown, status: number, bytes: number, ms: number) => void): void;
};

/** Keeps requests in flight for some seconds. One failed request fails the benchmark. */
export async function load({ name, server, path, token, body }: Target, seconds: number): Promise<Round> {
  const autocannon: (options: object) => Run = createRequire(import.meta.url)(installed('autocannon', '8.0.0'));
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const before = await server.usage();
  const times: number[] = [];
  const run = autocannon({
    url: server.url + path,
    method: 'POST',
    headers,
    body,
    connections: CONNECTIONS,
    duration: seconds,
  });
  run.on('response', (_client, _status, _bytes, ms) => times.push(ms));
  const { non2xx, errors, duration } = await run;
  if (non2xx + errors > 0) {
    const answer = await (await fetch(server.url + path, { method: 'POST', headers, body })).text();
    throw new Error(`${name}: ${non2xx + errors} of ${times.length} requests failed. It now answers: ${answer}`);
  }
  const calls = times.length;
  return {
    calls,
    perSecond: calls / duration,
    p99Ms: Float64Array.from(times).sort()[Math.floor(calls * 0.99)] ?? 0,
    cpuUsPerCall: ((await server.usage()).cpuUs - before.cpuUs) / calls,
  };
}
