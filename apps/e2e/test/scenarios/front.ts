import type { Catalog, Envelope } from '@toolcharter/runtime';

/** One contract, compiled and generated, and the environment to run it in. */
export interface Setting {
  contract: string;
  /** The folder that holds `contracts/`. */
  root: string;
  catalog: Catalog;
  /** The folders that `toolcharter generate KIND --contract` wrote. */
  generated: { sdk: string; cli: string; 'agent-tools': string };
  /** The service's address and credential, and `TOOLCHARTER_HOME`. */
  env: Record<string, string>;
}

/** What a front returns for a tool that it has no way even to name, such as a method that does not exist. */
export const NO_SUCH_TOOL = 'no such tool';

/** The default export of each file in `fronts/` is one of these, or a list of them. */
export interface Front {
  name: string;
  open(setting: Setting): Promise<{
    /** `confirm` is what the person answers, in this front's own way, if asked. */
    call(tool: string, input: object, confirm: boolean): Promise<Envelope | typeof NO_SUCH_TOOL>;
    /** Everything else that the front has shown so far, such as stderr. */
    said?(): string;
    close(): Promise<void>;
  }>;
}
