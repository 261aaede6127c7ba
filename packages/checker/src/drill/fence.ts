// An adapter is the team's own code and may open connections of its own. In a drill those must not reach anything real.
// Every TCP client ends in `Socket.prototype.connect`, and Node 20 has no hook that can refuse a connection.
import { AsyncLocalStorage } from 'node:async_hooks';
import { Socket } from 'node:net';

const inside = new AsyncLocalStorage<boolean>();
const { connect } = Socket.prototype;

function guardedConnect(this: Socket, ...args: unknown[]): Socket {
  if (!inside.getStore()) return Reflect.apply(connect, this, args);
  // Writes wait while a socket is connecting, so the refusal is the only error that its owner sees.
  Reflect.set(this, 'connecting', true);
  setImmediate(() => this.destroy(new Error('An adapter opens no connection of its own in a drill.')));
  return this;
}

/** Runs code that can open no connection, now or from a timer that outlives the drill. Other code is not affected. */
export function fenced<Result>(work: () => Result): Result {
  Socket.prototype.connect = guardedConnect;
  return inside.run(true, work);
}

/** Runs the drill's own code, though fenced code called it. */
export function unfenced<Result>(work: () => Result): Result {
  return inside.run(false, work);
}
