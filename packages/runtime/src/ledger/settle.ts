import { KEEP_DONE_MS, revise, stateAt } from './claim.ts';
import type { Ledger, LedgerEntry } from './types.ts';

/** The writes that may or may not have happened, oldest first. */
export async function unknownEntries(ledger: Ledger, now: number): Promise<LedgerEntry[]> {
  return (await ledger.list())
    .filter((entry) => stateAt(entry, now) === 'unknown')
    .sort((a, b) => a.startedAt - b.startedAt);
}

/**
 * Records what a person found out: `done` makes the key replay a success, and `not-done` frees it to be sent again.
 * Resolves to false if the entry has changed since it was listed.
 */
export function settle(
  ledger: Ledger,
  entry: LedgerEntry,
  outcome: 'done' | 'not-done',
  now: number,
): Promise<boolean> {
  const done = revise({ ...entry, state: 'done', leaseUntil: undefined, expiresAt: now + KEEP_DONE_MS, data: null });
  return ledger.swap(entry.id, entry.revision, outcome === 'done' ? done : undefined);
}
