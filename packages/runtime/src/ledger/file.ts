// Each record is a file of proposed changes, only ever appended to. Replaying it, a change counts if it expected the
// revision before it. The file's order settles every race, so there is no lock for a killed process to leave behind.
import { builtin } from '../builtin.ts';
import { Fault } from '../fault.ts';
import { parseJson, stringifyJson } from '../json.ts';
import type { Ledger, LedgerEntry } from './types.ts';

/** What a store keeps. A record may be dropped some time after `expiresAt`. */
export interface Revised {
  revision: string;
  expiresAt?: number;
}

/** Records by id, changed by compare-and-swap, as `Ledger` describes. */
export interface Store<Item extends Revised> {
  read(id: string): Promise<Item | undefined>;
  swap(id: string, expected: string | undefined, next: Item | undefined): Promise<boolean>;
  list(): Promise<Item[]>;
}

interface Change<Item> {
  format: 1;
  change: string;
  expected?: string;
  next?: Item;
}

const SUFFIX = '.jsonl';
const SWEEP_CHANCE = 0.02;
const SWEEP_AFTER_MS = 3_600_000;

function replay<Item extends Revised>(file: string): { item?: Item; applied: Set<string> } {
  const fs = builtin('node:fs');
  const state: { item?: Item; applied: Set<string> } = { applied: new Set() };
  if (!fs.statSync(file, { throwIfNoEntry: false })) return state;
  for (const line of fs.readFileSync(file, 'utf8').split('\n')) {
    let change: Change<Item>;
    try {
      change = parseJson(line) as unknown as Change<Item>;
    } catch {
      continue; // Blank, or cut short by a crash; its writer never saw it applied.
    }
    if (change.format !== 1)
      throw new Fault('MISCONFIGURED', { hint: `${file} was written by a newer Toolcharter. Upgrade to read it.` });
    if (change.expected !== state.item?.revision) continue;
    state.item = change.next;
    state.applied.add(change.change);
  }
  return state;
}

async function append(file: string, line: string): Promise<void> {
  const fs = builtin('node:fs');
  fs.mkdirSync(builtin('node:path').dirname(file), { recursive: true, mode: 0o700 });
  const descriptor = fs.openSync(file, 'a', 0o600);
  try {
    fs.writeFileSync(descriptor, `\n${line}\n`);
    await new Promise<void>((resolve, reject) =>
      fs.fdatasync(descriptor, (error) => (error ? reject(error) : resolve())),
    );
  } finally {
    fs.closeSync(descriptor);
  }
}

function recordsIn(folder: string): string[] {
  const fs = builtin('node:fs');
  if (!fs.existsSync(folder)) return [];
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith(SUFFIX)).map((name) => `${folder}/${name}`);
}

function sweep(shard: string): void {
  const fs = builtin('node:fs');
  const longAgo = Date.now() - SWEEP_AFTER_MS;
  const untouched = (file: string): boolean =>
    (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < longAgo;
  for (const file of recordsIn(shard).filter(untouched)) {
    const { item } = replay(file);
    if ((!item || (item.expiresAt ?? Infinity) < longAgo) && untouched(file)) fs.rmSync(file, { force: true });
  }
}

/** A store in a folder on a local disk, safe between processes and readable by its owner alone. */
export function fileStore<Item extends Revised>(folder: string): Store<Item> {
  const safe = (text: string): string => text.replace(/[^a-z0-9-]/g, (mark) => `_${mark.charCodeAt(0).toString(16)}_`);
  const shardOf = (id: string): string => `${folder}/${safe(id.slice(0, 2))}`;
  const fileOf = (id: string): string => `${shardOf(id)}/${safe(id)}${SUFFIX}`;

  async function onDisk<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (!code) throw error;
      throw new Fault('MISCONFIGURED', {
        hint: `Cannot use ${folder} (${code}). Set TOOLCHARTER_HOME to a folder that can be written.`,
      });
    }
  }

  return {
    read: (id) => onDisk(() => replay<Item>(fileOf(id)).item),
    list: () => onDisk(() => recordsIn(folder).flatMap((file) => replay<Item>(file).item ?? [])),
    swap: (id, expected, next) =>
      onDisk(async () => {
        if (Math.random() < SWEEP_CHANCE) sweep(shardOf(id));
        const change: Change<Item> = { format: 1, change: builtin('node:crypto').randomUUID(), expected, next };
        await append(fileOf(id), stringifyJson(change));
        return replay(fileOf(id)).applied.has(change.change);
      }),
  };
}

/** The ledger on local disk. */
export function fileLedger(folder: string): Ledger {
  return fileStore<LedgerEntry>(folder);
}
