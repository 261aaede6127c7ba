import { Fault } from '../fault.ts';
import type { Deadline } from '../http/types.ts';

/** Runs work under a key, unless the same work is under way; then it shares that result. */
export type Flights<Result> = (key: string, deadline: Deadline, work: () => Promise<Result>) => Promise<Result>;

/** The work's result, or `TIMEOUT` when the deadline ends first. For waits during which nothing has been sent. */
export function within<Result>(deadline: Deadline, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const forget = deadline.onEnd(() => reject(new Fault('TIMEOUT')));
    work.then(resolve, reject).finally(forget);
  });
}

/** Single flight. Work runs under its starter's deadline; if that ends it, a waiter with time left starts it again. */
export function createFlights<Result>(): Flights<Result> {
  const flying = new Map<string, { deadline: Deadline; result: Promise<Result> }>();
  return async (key, deadline, work) => {
    for (;;) {
      const flight = flying.get(key) ?? { deadline, result: work().finally(() => flying.delete(key)) };
      flying.set(key, flight);
      try {
        return await within(deadline, flight.result);
      } catch (error) {
        if (deadline.ended || !flight.deadline.ended) throw error;
      }
    }
  };
}
