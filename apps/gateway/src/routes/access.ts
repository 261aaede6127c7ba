import { batched } from '@toolcharter/runtime';
import type { FastifyRequest } from 'fastify';
import type { Context } from '../context.ts';
import type { Agent, Principal } from '../identity/principal.ts';
import { createVerifier, unauthorised } from '../identity/verifier.ts';
import { Refusal } from '../refusal.ts';
import type { Standing, State } from '../state/types.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on routes that need a token. */
    principal: Principal;
  }
}

type Guard = { onRequest(request: FastifyRequest): Promise<void> };

/** Route options that admit one role. They run before the body is read. */
export type Access = Record<Principal['role'], Guard>;

const WRONG_ROLE = {
  approver: "Only an approver's token can do this. An agent's token can approve nothing.",
  agent: "An approver's token calls no tools. Use a token for a contract.",
};

type Trip = (request: FastifyRequest) => Promise<{ standing: Standing; together: FastifyRequest[] }>;

/**
 * Requests that arrive together with one token share a trip to the store. It starts after the last of them has
 * arrived, so none can miss a revocation that was made before it was sent.
 */
function tripFor(state: State, { role, name, revocationIds }: Principal): Trip {
  return batched(async (together: FastifyRequest[]) => ({
    standing: await state.standing(`${role}:${name}`, revocationIds, together.length),
    together,
  }));
}

/** The checks on every request with a token: signature, expiry, revocation, rate and role. */
export function createAccess({ options, limits, state, now, log }: Context, key: Uint8Array): Access {
  const verify = createVerifier(key, options.oidc, now, log);
  const trips = new WeakMap<Principal, Trip>();
  const guard = (role: Principal['role']): Guard => ({
    async onRequest(request) {
      const principal = await verify(request.headers.authorization);
      const trip = trips.get(principal) ?? tripFor(state, principal);
      trips.set(principal, trip);
      const { standing, together } = await trip(request);
      const { revokedUpTo, requests, minuteEndsInMs } = standing;
      if (principal.issuedAt <= revokedUpTo) throw unauthorised('This token has been revoked.');
      const tooMany = requests - limits.requestsPerMinute;
      // Approvers are spared, because their page asks every second.
      if (principal.role === 'agent' && tooMany > 0 && together.includes(request, -tooMany)) {
        const message = `This gateway takes ${limits.requestsPerMinute} requests a minute from each caller.`;
        throw new Refusal(429, 'RATE_LIMITED', message, {
          retry_after_seconds: Math.max(1, Math.ceil(minuteEndsInMs / 1000)),
        });
      }
      if (principal.role !== role) throw new Refusal(403, 'FORBIDDEN', WRONG_ROLE[role]);
      request.principal = principal;
    },
  });
  return { agent: guard('agent'), approver: guard('approver') };
}

/** The agent behind a request on a route that admits only agents. */
export function agentOf(request: FastifyRequest): Agent {
  return request.principal as Agent;
}
