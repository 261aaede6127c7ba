import { renderText } from '@toolcharter/checker';
import { drill, drillFindings, drillSummary, renderDrills } from '@toolcharter/checker/drill';
import { adapterLoaders } from '../adapters.ts';
import { admitted } from '../admitted.ts';
import type { Command } from '../command.ts';

export default {
  flags: {
    format: { value: 'FORMAT', help: 'How to print the drills', choices: ['text', 'json'], default: 'text' },
    all: { help: 'List every tool and every finding, however many' },
  },
  async run({ dir, flags, switches }, host) {
    const compilation = await admitted(dir, host);
    const drills = await drill(compilation.manifest, { adapters: adapterLoaders(compilation, host) });
    const all = switches.has('all');
    host.stdout.write(
      flags.format === 'json'
        ? `${JSON.stringify({ drills }, null, 2)}\n`
        : `${renderText(drillFindings(drills, compilation), compilation.files, { all })}${renderDrills(drills, { all })}${drillSummary(drills)}\n`,
    );
    return drills.every(({ passed }) => passed) ? 0 : 1;
  },
} satisfies Command;
