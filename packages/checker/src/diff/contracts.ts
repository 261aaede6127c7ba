import { type Contract, own, type Reason } from '@toolcharter/runtime';
import { code, type Evaluator, keysOf, type Note, unclassified } from './change.ts';
import { pinNotes } from './inputs.ts';
import type { ContractPair } from './pairs.ts';

function bansOf({ never }: Contract): string[] {
  const operations = never.operations.map(
    ({ service, method, path }) => `${code(`${method} ${path}`)} of ${code(service)}`,
  );
  return never.writes ? ['writes', ...operations] : operations;
}

function* never({ before, after }: ContractPair): Iterable<Note> {
  const [was, is] = [bansOf(before), bansOf(after)];
  for (const ban of was.filter((each) => !is.includes(each))) {
    yield { kind: 'never-removed', level: 'minor', widens: true, message: `no longer rules out ${ban}` };
  }
  for (const ban of is.filter((each) => !was.includes(each))) {
    yield { kind: 'never-added', level: 'minor', message: `now rules out ${ban}` };
  }
}

// Each tool reports its own pins. The contract's also bind whatever an adapter sends through its client.
function* adapterPins({ before, after }: ContractPair): Iterable<Note> {
  if (!Object.values(after.tools).some(({ binding }) => binding.kind === 'adapter')) return;
  for (const name of keysOf(before.pin, after.pin)) yield* pinNotes(name, own(before.pin, name), own(after.pin, name));
}

function* wording({ before, after }: ContractPair): Iterable<Note> {
  if (before.purpose !== after.purpose)
    yield { kind: 'wording', level: 'patch', message: `${code('purpose')} changed` };
  for (const reason of keysOf(before.say, after.say) as Reason[]) {
    if (before.say[reason] === after.say[reason]) continue;
    yield { kind: 'wording', level: 'patch', message: `the sentence for ${code(reason)} changed` };
  }
}

/** Everything about a contract but its tools. */
export const CONTRACT_EVALUATORS: Evaluator<ContractPair>[] = [
  never,
  adapterPins,
  wording,
  ({ before, after }) => unclassified(before, after, ['version', 'tools', 'never', 'pin', 'purpose', 'say']),
];
