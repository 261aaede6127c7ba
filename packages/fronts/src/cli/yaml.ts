import type { Envelope } from '@toolcharter/runtime';
import { stringify } from 'yaml';

/** An envelope as YAML. Text such as `no` is quoted, because readers of YAML 1.1 would take it for false. */
export function yaml(envelope: Envelope): string {
  return stringify(envelope, { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' });
}
