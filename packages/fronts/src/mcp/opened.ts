import type { Env, Toolbox } from '@toolcharter/runtime';
import type { Offer } from '../agent/offer.ts';
import { openToolbox } from '../agent/open.ts';
import { offerOf } from '../agent/search-offer.ts';
import type { ContractData } from '../sdk/client.ts';
import { isHealthy, type Launch, optionsOf, printConfiguration } from './launch.ts';
import type { Stdio } from './stdio.ts';

/** The part of a generated server that needs the pipeline. */
export interface Opened {
  toolbox: Toolbox;
  offer: Offer;
  healthy(): Promise<boolean>;
  configure(): void;
}

/** Opens a generated contract as the flags say. `script` is the server's own file. */
export function openGenerated(
  data: ContractData,
  launch: Launch,
  host: Pick<Stdio, 'stdout' | 'stderr'> & { env: Env; script: string },
): Opened {
  const options = { ...optionsOf(launch, host), env: host.env };
  const toolbox = openToolbox(data, 'mcp', options);
  const { catalog } = toolbox;
  return {
    toolbox,
    offer: offerOf(toolbox, launch),
    healthy: () => isHealthy(catalog, options, host),
    configure: () => printConfiguration(launch, catalog, [host.script, '--contract', catalog.contract.name], host),
  };
}
