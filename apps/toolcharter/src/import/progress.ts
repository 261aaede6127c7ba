import { printable } from '@toolcharter/checker';
import type { Host } from '../command.ts';

/** One line on a terminal's stderr that says what is going on. Anywhere else it writes nothing. */
export interface Progress {
  show(stage: string, done?: number, total?: number): void;
  clear(): void;
}

const ERASE = '\r\u001b[K';
const EVERY = 100;
// A line that wrapped could not be erased.
const WIDTH = 78;

export function startProgress({ stderr, env }: Host): Progress {
  if (!stderr.isTTY || env.TERM === 'dumb') return { show() {}, clear() {} };
  return {
    show(stage, done = 0, total) {
      if (done % EVERY !== 0) return;
      stderr.write(
        ERASE + printable(total === undefined ? `${stage}…` : `${stage}: ${done} of ${total}`).slice(0, WIDTH),
      );
    },
    clear: () => void stderr.write(ERASE),
  };
}
