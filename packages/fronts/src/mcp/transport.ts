import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  type RequestId,
  STDIO_DEFAULT_MAX_BUFFER_SIZE,
  type Transport,
} from '@modelcontextprotocol/server';
import { parseJson } from '@toolcharter/runtime';

/**
 * MCP on two streams. The SDK's own transport rounds an integer past 2^53, which would send a write to another record,
 * and drops the answers that are still due when input ends, which would hide a write's outcome.
 */
export function lineTransport(input: Readable, output: Writable, onClosed: () => void): Transport {
  const due = new Set<RequestId | undefined>();
  const asked = new Set<RequestId>();
  let partial = '';
  let state: 'open' | 'draining' | 'closed' = 'open';

  function receive(line: string): void {
    if (!line.trim()) return;
    try {
      const message = parseJSONRPCMessage(parseJson(line));
      if (!('method' in message)) asked.delete(message.id as RequestId);
      else if (message.method === 'notifications/cancelled') due.delete(message.params?.requestId as RequestId);
      else if ('id' in message && message.method !== 'subscriptions/listen') due.add(message.id);
      transport.onmessage?.(message);
    } catch {
      transport.onerror?.(new Error('A line of input was not a JSON-RPC message, and was skipped.'));
    }
  }

  function read(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() as string;
    for (const line of lines) receive(line);
    if (partial.length <= STDIO_DEFAULT_MAX_BUFFER_SIZE) return;
    transport.onerror?.(new Error(`A message is over the limit of ${STDIO_DEFAULT_MAX_BUFFER_SIZE} characters.`));
    transport.close();
  }

  function drain(): void {
    // Nobody is left to answer a question of ours.
    for (const id of asked) receive(JSON.stringify({ jsonrpc: '2.0', id, result: { action: 'cancel' } }));
    if (due.size === 0) transport.close();
  }

  const transport: Transport = {
    async start() {
      output.on('error', transport.close);
      input.setEncoding('utf8').on('data', read).on('error', transport.close);
      input.on('end', () => {
        read('\n');
        if (state === 'open') state = 'draining';
        drain();
      });
    },
    async send(message: JSONRPCMessage) {
      if ('method' in message && 'id' in message) asked.add(message.id);
      await new Promise((written) => output.write(`${JSON.stringify(message)}\n`, written));
      if (!('method' in message)) due.delete(message.id);
      if (state === 'draining') drain();
    },
    async close() {
      if (state === 'closed') return;
      state = 'closed';
      input.destroy();
      transport.onclose?.();
      onClosed();
    },
  };
  return transport;
}
