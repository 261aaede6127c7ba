import { type Diagnosis, diagnose } from '@toolcharter/runtime';
import { admitted, contractCatalog } from '../admitted.ts';
import type { Command } from '../command.ts';
import { FORMAT_FLAG, SETTING_FLAGS, settingOptions } from '../settings/options.ts';

function render(checks: Diagnosis[]): string {
  const nameOf = ({ service, check }: Diagnosis): string => `${service} ${check}`.trim();
  const width = Math.max(...checks.map((each) => nameOf(each).length));
  return checks
    .map((each) => `${each.ok ? 'ok  ' : 'FAIL'}  ${nameOf(each).padEnd(width)}  ${each.message}\n`)
    .join('');
}

export default {
  flags: { contract: { value: 'NAME', help: 'Only this contract' }, format: FORMAT_FLAG, ...SETTING_FLAGS },
  async run(args, host) {
    const { contract, format } = args.flags;
    const { manifest } = await admitted(args.dir, host);
    const catalogs = (contract === undefined ? Object.keys(manifest.contracts) : [contract]).map((name) =>
      contractCatalog(manifest, name),
    );
    const found = await Promise.all(catalogs.map((catalog) => diagnose(catalog, settingOptions(args, host))));
    // Contracts share services, and so share findings.
    const distinct = new Map(found.flat().map((each) => [JSON.stringify(each), each]));
    const checks = [...distinct.values()].sort((a, b) => a.service.localeCompare(b.service));
    const ok = checks.every((each) => each.ok);
    host.stdout.write(format === 'json' ? `${JSON.stringify({ ok, checks }, null, 2)}\n` : render(checks));
    return ok ? 0 : 1;
  },
} satisfies Command;
