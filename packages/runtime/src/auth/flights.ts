import { beforeSending } from '../http/before-sending.ts';
import type { Deadline } from '../http/types.ts';

/** Runs work under a key, unless the same work is under way; then it shares that result. */
export type Flights<Result> = (key: string, deadline: Deadline, work: () => Promise<Result>) => Promise<Result>;

/** Single flight. Work runs under its starter's deadline; if that ends it, a waiter with time left starts it again. */
export function createFlights<Result>(): Flights<Result> {
  const flying = new Map<string, { deadline: Deadline; result: Promise<Result> }>();
  return async (key, deadline, work) => {
    for (;;) {
      const flight = flying.get(key) ?? { deadline, result: work().finally(() => flying.delete(key)) };
      flying.set(key, flight);
      try {
        return await beforeSending(deadline, 'getting the credential', flight.result);
      } catch (error) {
        if (deadline.ended || !flight.deadline.ended) throw error;
      }
    }
  };
}
