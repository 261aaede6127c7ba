import { builtin } from '../builtin.ts';
import type { Catalog } from '../catalog.ts';
import { type Envelope, failure, type Meta } from '../envelope.ts';
import { Fault, toFault } from '../fault.ts';
import { isObject, stringifyJson } from '../json.ts';
import type { Tool } from '../manifest.ts';
import { KEY_INPUT } from '../names.ts';
import { sentenceFor } from '../reasons.ts';
import { didYouMean } from '../suggest.ts';
import type { CallOptions, DryRun, Toolbox, ToolboxOptions } from '../toolbox-types.ts';
import { connect } from './connection.ts';
import { ANY_APPROVAL, GATEWAY_HEADERS, LONGEST_POLL_MS } from './protocol.ts';

// Room beyond each attempt for the gateway's waits between retries, its store and the network.
const SLACK_MS = 10_000;

/** Longer than the gateway should need, so that it is the gateway that reports a slow service. */
function patienceFor(tool: Tool, call: CallOptions): number {
  const attempts = tool.retry.times + (tool.idempotency?.kind === 'marker' ? 2 : 1);
  return ((call.timeoutMs ?? tool.timeoutMs) + SLACK_MS) * attempts;
}

function headersFor(contract: string, tool: Tool, call: CallOptions, spareKey?: string): Record<string, string> {
  const values: Partial<Record<keyof typeof GATEWAY_HEADERS, string | number>> = {
    contract,
    spareKey,
    version: tool.version,
    approval: tool.effect === 'write' ? (call.approvalId ?? ANY_APPROVAL) : undefined,
    maxItems: call.limits?.maxItems,
    maxBytes: call.limits?.maxBytes,
    timeoutMs: call.timeoutMs && Math.ceil(call.timeoutMs),
  };
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== Infinity);
  return Object.fromEntries(
    given.map(([name, value]) => [GATEWAY_HEADERS[name as keyof typeof values], encodeURIComponent(value)]),
  );
}

function bodyOf(input: unknown): string {
  try {
    return stringifyJson(input) ?? 'null';
  } catch {
    throw new Fault('INVALID_ARGS', { problems: [{ input: '', message: 'must be plain JSON data' }] });
  }
}

/**
 * The tools of one contract, run by a gateway. It holds no service's credential and never consults `confirm`: only an
 * approver at the gateway can let a write through.
 */
export function remoteToolbox(
  catalog: Catalog,
  gateway: { url: string; token: string; waitMs?: number },
  options: ToolboxOptions,
): Toolbox {
  const { name: contract, say } = catalog.contract;
  const connection = connect(gateway, options);

  function ended(error: unknown, meta: Meta, writeKey?: string): Envelope {
    const { reason, details } = toFault(error);
    if (details.debug) options.debug?.(`gateway: ${details.debug}`);
    if (writeKey === undefined || !details.maybeDone) {
      const hint =
        details.hint ?? (reason === 'NETWORK' || reason === 'TIMEOUT' ? 'The gateway did not answer.' : undefined);
      return failure(
        reason,
        sentenceFor(say, reason),
        { ...(hint && { hint }), ...(details.problems && { problems: details.problems }) },
        meta,
      );
    }
    const hint = `The gateway's answer was lost. Send the same call with this ${KEY_INPUT}: it will not write twice.`;
    return failure(
      'OUTCOME_UNKNOWN',
      sentenceFor(say, 'OUTCOME_UNKNOWN', reason),
      { cause: reason, hint },
      { ...meta, idempotency_key: writeKey },
    );
  }

  async function send(route: 'tools' | 'dry-runs', name: string, input: unknown, call: CallOptions): Promise<Envelope> {
    const tool = catalog.tool(name);
    if (!tool)
      return failure('UNKNOWN_TOOL', sentenceFor(say, 'UNKNOWN_TOOL') + didYouMean(String(name), catalog.names()));
    const writes = tool.effect === 'write' && route === 'tools';
    // In the body, because a key may hold text that a header cannot.
    const keyed = tool.effect === 'write' && isObject(input) && call.idempotencyKey !== undefined;
    const sent = keyed ? { ...input, [KEY_INPUT]: input[KEY_INPUT] ?? call.idempotencyKey } : input;
    const given = isObject(sent) ? sent[KEY_INPUT] : undefined;
    const spareKey = writes && typeof given !== 'string' ? builtin('node:crypto').randomUUID() : undefined;
    try {
      return await connection.ask({
        path: `/v1/${route}/${tool.name}`,
        headers: headersFor(contract, tool, call, spareKey),
        body: bodyOf(sent),
        timeoutMs: patienceFor(tool, call),
        signal: call.signal,
      });
    } catch (error) {
      return ended(error, { tool: tool.name, version: tool.version }, writes ? (spareKey ?? String(given)) : undefined);
    }
  }

  /** Whether a person decided in time. Waiting has its own request, so that a break in it cannot hide a write. */
  async function decided(id: string, until: number, signal?: AbortSignal): Promise<boolean> {
    for (let left = until - Date.now(); left > 0 && !signal?.aborted; left = until - Date.now()) {
      const wait = Math.ceil(Math.min(left, LONGEST_POLL_MS));
      const path = `/v1/decisions/${encodeURIComponent(id)}?wait=${wait}ms`;
      const reply = await connection.ask({ path, timeoutMs: wait + SLACK_MS, signal }).catch(() => undefined);
      if (reply?.ok && isObject(reply.data) && reply.data.state === 'pending') continue;
      if (reply && (reply.ok || !reply.error.retryable)) return reply.ok;
      // A replica is restarting, or its store is away.
      await new Promise((resolve) => setTimeout(resolve, signal?.aborted ? 0 : Math.min(left, 500)));
    }
    return false;
  }

  return {
    catalog,
    async call(name, input = {}, call = {}) {
      const first = await send('tools', name, input, call);
      const approvalId = first.ok ? undefined : first.error.approval_id;
      const until = Date.now() + (call.waitMs ?? gateway.waitMs ?? 0);
      if (approvalId === undefined || !(await decided(approvalId, until, call.signal))) return first;
      return send('tools', name, input, { ...call, approvalId });
    },
    dryRun: (name, input = {}, call = {}) =>
      send('dry-runs', name, input, call) as unknown as Promise<Envelope<DryRun>>,
    async close() {
      await connection.close();
    },
  };
}
