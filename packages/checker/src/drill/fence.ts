// An adapter is the team's own code and may open connections of its own. In a drill those must not reach anything real.
import { AsyncLocalStorage } from 'node:async_hooks';
import { Socket } from 'node:net';

const allowedPort = new AsyncLocalStorage<number>();
let raised = false;

function raise(): void {
  raised = true;
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
    const port = allowedPort.getStore();
    const target = args.flat()[0] as { host?: string; port?: number | string } | undefined;
    if (port === undefined || (target?.host === '127.0.0.1' && Number(target.port) === port)) {
      return Reflect.apply(connect, this, args);
    }
    // Writes wait while a socket is connecting, so the refusal is the only error that its owner sees.
    Reflect.set(this, 'connecting', true);
    setImmediate(() => this.destroy(new Error('A drill opens no connection but to its own server.')));
    return this;
  };
}

/** Runs code that can connect to one loopback port and nowhere else. The rest of the process is not affected. */
export function fenced<Result>(port: number, work: () => Result): Result {
  if (!raised) raise();
  return allowedPort.run(port, work);
}
