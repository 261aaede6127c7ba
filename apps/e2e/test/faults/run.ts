import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { startChaos } from './chaos.ts';

const PROCESSES = 8;
const CALLS_AT_ONCE = 24;
const ROUNDS = 3;
const TIMEOUT_MS = 3000;

function startWorker(env) {
  const child = fork(path.join(import.meta.dirname, 'worker.mjs'), { env, execArgv: [] });
  const waiting = new Map();
  const ready = once(child, 'message');
  child.on('message', ({ ticket, envelope }) => waiting.get(ticket)?.resolve(envelope));
  const exited = once(child, 'exit').then(() => undefined);
  return {
    child,
    holds: (body) => [...waiting.values()].some(({ name }) => body.includes(name)),
    /** Resolves to nothing if the process is killed first. */
    async call(job) {
      await Promise.race([ready, exited]);
      const ticket = Math.random();
      const answered = new Promise((resolve) => waiting.set(ticket, { name: job.name, resolve }));
      child.send({ ticket, ...job, timeoutMs: TIMEOUT_MS }, () => {});
      return Promise.race([answered, exited]).finally(() => waiting.delete(ticket));
    },
  };
}

/**
 * Sends each job, `{name, sdk, method, input}`, from eight processes through a proxy that breaks things. The caller is
 * as careless as can be: every fifth job goes out twice at once, and whatever did not succeed goes out again.
 */
export async function faultRun({ target, seed, jobs, envFor }) {
  let kills = 0;
  let workers = [];
  const chaos = await startChaos(target, {
    seed,
    stallMs: TIMEOUT_MS + 500,
    kill(body) {
      const index = workers.findIndex((worker) => worker.holds(body));
      if (index < 0) return;
      workers[index].child.kill('SIGKILL');
      workers[index] = startWorker(envFor(chaos.url));
      kills++;
    },
  });
  workers = Array.from({ length: PROCESSES }, () => startWorker(envFor(chaos.url)));
  const succeeded = new Map();
  const lastReason = new Map();
  let turn = 0;
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const queue = jobs
        .filter(({ name }) => !succeeded.has(name))
        .flatMap((job, index) => (index % 5 ? [job] : [job, job]))
        .values();
      const work = async () => {
        for (const job of queue) {
          const envelope = await workers[turn++ % PROCESSES].call(job);
          if (envelope?.ok) succeeded.set(job.name, envelope.data);
          else lastReason.set(job.name, envelope?.error.code ?? 'killed');
        }
      };
      await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
    }
  } finally {
    await chaos.close();
    for (const { child } of workers) child.kill('SIGKILL');
  }
  const left = {};
  for (const [name, reason] of lastReason) if (!succeeded.has(name)) left[reason] = (left[reason] ?? 0) + 1;
  return { succeeded, figures: { writes: jobs.length, succeeded: succeeded.size, left, kills, struck: chaos.struck } };
}

/** Compares what callers were told with what the server holds, given as `[name, id]` pairs. */
export function audit(succeeded, held, idOf) {
  const names = held.map(([name]) => name);
  const ids = new Map(held);
  return {
    duplicates: names.filter((name, index) => names.indexOf(name) !== index),
    missing: [...succeeded].filter(([name, data]) => ids.get(name) !== idOf(data)).map(([name]) => name),
  };
}
