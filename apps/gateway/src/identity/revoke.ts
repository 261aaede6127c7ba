import { randomUUID } from 'node:crypto';
import { decodeJwt, decodeProtectedHeader, type JWTPayload } from 'jose';
import { SettingError, type StateOptions } from '../options.ts';
import { openState } from '../state/open.ts';
import type { Revocation } from '../state/types.ts';
import { nameRevocationId, tokenRevocationId } from './principal.ts';

/** The token in what a person pasted: itself, a header's value or a sign-in link. Any other text would revoke nothing. */
function tokenIn(text: string): { token: string; claims: JWTPayload } {
  const token = /[\w-]+\.[\w-]+\.[\w-]+(?=\W*$)/.exec(text)?.[0] ?? '';
  try {
    decodeProtectedHeader(token);
    return { token, claims: decodeJwt(token) };
  } catch {
    throw new SettingError('That is not a token. Give the whole token, or revoke by name.');
  }
}

function revocationOf(target: { token: string } | { name: string }, now: number): Revocation {
  const common = { format: 1, revision: randomUUID() } as const;
  if ('name' in target && target.name === '') throw new SettingError('Give the name of a caller or an approver.');
  if ('name' in target) return { ...common, id: nameRevocationId(target.name), issuedUpTo: now };
  const {
    token,
    claims: { exp },
  } = tokenIn(target.token);
  return {
    ...common,
    id: tokenRevocationId(token),
    issuedUpTo: Number.MAX_SAFE_INTEGER,
    expiresAt: exp && Math.ceil(exp * 1000),
  };
}

/** Revokes one token, or every token issued so far to a name. Gateways on the same state refuse it from then on. */
export async function revoke(
  target: { token: string } | { name: string },
  options: StateOptions,
  now = Date.now(),
): Promise<void> {
  const revocation = revocationOf(target, now);
  const state = await openState(options);
  try {
    const { revocations } = state;
    for (let done = false; !done; ) {
      done = await revocations.swap(revocation.id, (await revocations.read(revocation.id))?.revision, revocation);
    }
  } finally {
    await state.close();
  }
}
