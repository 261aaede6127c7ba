import type { Readable, Writable } from 'node:stream';
import type { Env } from '@toolcharter/runtime';

/** What a command is handed in place of `process`. */
export interface Host {
  cwd: string;
  env: Env;
  stdin: Readable;
  stdout: Writable & { isTTY?: boolean };
  stderr: Writable & { isTTY?: boolean };
  now(): number;
  /** The toolchain's version. */
  version: string;
  /** The folder that holds the built command, with `embed/` and `assets/` inside. */
  dist: string;
  /** A signal that aborts on SIGINT or SIGTERM. Once asked for, those no longer end the process by themselves. */
  stopSignal(): AbortSignal;
  /** Calls the listener on SIGHUP. */
  onReload(listener: () => void): void;
}

export interface Flag {
  /** The value's name in help, such as `NAME`. A flag without one is a switch. */
  value?: string;
  help: string;
  choices?: readonly string[];
  default?: string;
  required?: true;
}

export interface Args {
  /** The contracts folder, as given. */
  dir: string;
  words: string[];
  /** The flags that take a value. */
  flags: Record<string, string | undefined>;
  switches: ReadonlySet<string>;
}

/** The default export of each file in `commands/`. */
export interface Command {
  /** The words after the command's name, such as `SOURCE` or `[RULE]`. Brackets mark the optional ones. */
  words?: readonly string[];
  flags: Record<string, Flag>;
  /** Resolves to the exit code. */
  run(args: Args, host: Host): Promise<number>;
}

/** Ends a command with a message on stderr: exit 2 for could not run, or 1 for findings. */
export class CommandError extends Error {
  readonly exitCode: 1 | 2;

  constructor(message: string, exitCode: 1 | 2 = 2) {
    super(message);
    this.exitCode = exitCode;
  }
}
