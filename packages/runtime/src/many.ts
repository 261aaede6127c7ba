import type { Envelope } from './envelope.ts';
import { CONTINUE_INPUT } from './names.ts';
import type { CallOptions, Toolbox } from './toolbox-types.ts';

const BATCH_CONCURRENCY = 8;

/** Calls a tool and follows `meta.next`. The last envelope is the one with no more, or a failure. */
export async function* pages(
  toolbox: Toolbox,
  tool: string,
  input?: object,
  options?: CallOptions,
): AsyncGenerator<Envelope> {
  // A service that hands out its cursors in a circle would otherwise never end.
  const seen = new Set<string>();
  for (let given = input; ; ) {
    const envelope = await toolbox.call(tool, given, options);
    yield envelope;
    const { next } = envelope.meta;
    if (!envelope.ok || next === undefined || seen.has(next)) return;
    seen.add(next);
    given = { ...input, [CONTINUE_INPUT]: next };
  }
}

/** One call of a batch. */
export interface BatchCall {
  tool: string;
  input?: unknown;
  options?: CallOptions;
}

/** Makes many calls, a few at a time, and gives their envelopes in the same order. One failure stops no other call. */
export async function batch(
  toolbox: Toolbox,
  calls: readonly BatchCall[],
  { concurrency = BATCH_CONCURRENCY }: { concurrency?: number } = {},
): Promise<Envelope[]> {
  const envelopes: Envelope[] = [];
  const waiting = calls.entries();
  const work = async (): Promise<void> => {
    for (const [index, { tool, input, options }] of waiting)
      envelopes[index] = await toolbox.call(tool, input, options);
  };
  await Promise.all(Array.from({ length: Math.min(concurrency >= 1 ? concurrency : 1, calls.length) }, work));
  return envelopes;
}
