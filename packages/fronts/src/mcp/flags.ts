import { MCP_HOSTS } from './hosts.ts';

/** The flags of both `toolcharter mcp` and a generated server. One without a `value` is a switch. */
export const MCP_FLAGS: Record<string, { help: string; value?: string; choices?: readonly string[] }> = {
  search: { help: "Offer four tools that search, describe, read and write, in place of the contract's own" },
  doctor: { help: "Check settings, credentials and each service's health first, and do not start if one fails" },
  verbose: { help: 'Write the debug log to stderr' },
  profile: { value: 'NAME', help: 'Use these named settings' },
  config: { value: 'HOST', choices: MCP_HOSTS, help: 'Print the configuration that makes this host start the server' },
};
