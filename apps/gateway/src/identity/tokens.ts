import { randomBytes } from 'node:crypto';
import { jwtVerify, SignJWT } from 'jose';
import { SettingError } from '../options.ts';
import { holderOf, type Principal } from './principal.ts';

/** The issuer and the audience of the gateway's own tokens. */
export const OWN_ISSUER = 'toolcharter';

const SHORTEST_SECRET = 32;
const FEWEST_DIFFERENT_CHARACTERS = 8;
const MAKE_ONE = 'Make one with: export TOOLCHARTER_SECRET=$(openssl rand -hex 32)';
const HOUR_MS = 3_600_000;
const DEFAULT_LIFE_MS = { agent: 30 * 24 * HOUR_MS, approver: 12 * HOUR_MS };
// No colon, which marks the names that come from an OIDC provider.
const NAME = /^[^\p{C}:]{1,100}$/u;

/** The signing key. An agent can try guesses against its own token offline, so a weak secret is refused. */
export function keyFrom(given: string | undefined): Uint8Array {
  const secret = given?.trim();
  if (!secret) throw new SettingError(`TOOLCHARTER_SECRET is not set. ${MAKE_ONE}`);
  if (secret.length < SHORTEST_SECRET || new Set(secret).size < FEWEST_DIFFERENT_CHARACTERS) {
    throw new SettingError(
      `TOOLCHARTER_SECRET is too weak: it needs at least ${SHORTEST_SECRET} random characters. ${MAKE_ONE}`,
    );
  }
  return Buffer.from(secret);
}

/** Who a token is for. An agent with no `caller` gets a name of its own, so that two tokens share no key or approval. */
export type Grant = ({ contract: string; caller?: string } | { approver: string }) & { ttlMs?: number };

/** Signs a token for one contract or one approver. */
export async function issueToken(secret: string | undefined, grant: Grant, now = Date.now()): Promise<string> {
  const key = keyFrom(secret);
  const id = randomBytes(12).toString('hex');
  const agent = 'contract' in grant;
  const name = (agent ? (grant.caller ?? `${grant.contract}-${id.slice(0, 10)}`) : grant.approver).trim();
  if (!NAME.test(name)) throw new SettingError('A name needs 1 to 100 printable characters, and no colon.');
  const role = agent ? 'agent' : 'approver';
  return new SignJWT({ format: 1, role, ...(agent && { contract: grant.contract }) })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .setIssuer(OWN_ISSUER)
    .setAudience(OWN_ISSUER)
    .setSubject(name)
    .setJti(id)
    .setIssuedAt(now / 1000)
    .setExpirationTime(Math.ceil((now + (grant.ttlMs ?? DEFAULT_LIFE_MS[role])) / 1000))
    .sign(key);
}

/** Verifies one of the gateway's own tokens, and rejects anything else. */
export async function verifyOwn(token: string, key: Uint8Array, now: number): Promise<Principal | undefined> {
  const { payload } = await jwtVerify(token, key, {
    algorithms: ['HS256'],
    issuer: OWN_ISSUER,
    audience: OWN_ISSUER,
    requiredClaims: ['exp', 'iat', 'sub'],
    currentDate: new Date(now),
  });
  const holder = holderOf(token, String(payload.sub), payload);
  if (payload.format !== 1) return undefined;
  if (payload.role === 'approver') return { ...holder, role: 'approver' };
  return typeof payload.contract === 'string' ? { ...holder, role: 'agent', contract: payload.contract } : undefined;
}
