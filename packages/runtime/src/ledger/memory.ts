import type { Ledger, LedgerEntry } from './types.ts';

const SWEEP_EVERY = 1000;

/** A ledger that lasts as long as this process, for tests and drills. */
export function memoryLedger(now: () => number = Date.now): Ledger {
  const entries = new Map<string, LedgerEntry>();
  let changes = 0;
  return {
    read: async (id) => structuredClone(entries.get(id)),
    list: async () => structuredClone([...entries.values()]),
    async swap(id, expected, next) {
      if (entries.get(id)?.revision !== expected) return false;
      if (next) entries.set(id, structuredClone(next));
      else entries.delete(id);
      if (++changes % SWEEP_EVERY === 0) {
        for (const entry of entries.values())
          if (entry.expiresAt !== undefined && entry.expiresAt < now()) entries.delete(entry.id);
      }
      return true;
    },
  };
}
