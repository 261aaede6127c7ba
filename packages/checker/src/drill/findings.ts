import type { Compilation, Finding } from '@toolcharter/compiler';
import { counted } from '../report/plain.ts';
import { RULES } from '../rules/index.ts';
import type { Drill } from './drill.ts';

/** The failed drills as findings at their Tool Specs. Drills of one tool that failed alike make one finding. */
export function drillFindings(drills: Drill[], { tools }: Compilation): Finding[] {
  const alike = new Map<string, Drill[]>();
  for (const each of drills.filter(({ passed }) => !passed)) {
    const key = [each.contract, each.tool, each.problem].join();
    alike.set(key, [...(alike.get(key) ?? []), each]);
  }
  return [...alike.values()].flatMap((group) => {
    const { contract, tool, rule = 'failed-drill', problem } = group[0] as Drill;
    const spec = tools.find(({ data }) => data.tool === tool);
    if (!spec) return [];
    const reasons = group.map(({ reason }) => reason).join(', ');
    const message = `With ${reasons} injected into "${tool}" of "${contract}", ${problem}.`;
    const fix = RULES.find(({ id }) => id === rule)?.fix ?? '';
    return [
      { ...spec.at(spec.data.adapter ? 'adapter' : 'tool'), rule, severity: 'error' as const, tool, message, fix },
    ];
  });
}

/** How the drills went, in a sentence or two. */
export function drillSummary(drills: Drill[]): string {
  const passed = drills.filter((each) => each.passed).length;
  const tools = new Set(drills.map(({ contract, tool }) => `${contract} ${tool}`)).size;
  const standIns = drills.filter(({ by }) => by === 'stand-in').length;
  const outcome = passed === drills.length ? 'all passed' : `${drills.length - passed} failed`;
  const caveat = standIns ? ` A stand-in (*) took the place of the tool's own code in ${standIns}.` : '';
  return `${counted(drills.length, 'drill')} of ${counted(tools, 'tool')}: ${outcome}.${caveat}`;
}

const MOST_ROWS = 20;

/** One line for each tool, with the reasons that were drilled. Unless `all` is set, a long list keeps only failures. */
export function renderDrills(drills: Drill[], { all = false } = {}): string {
  const rows = new Map<string, Drill[]>();
  for (const each of drills) {
    const label = `${each.contract}/${each.tool}`;
    rows.set(label, [...(rows.get(label) ?? []), each]);
  }
  const passes = (own: Drill[]): boolean => own.every(({ passed }) => passed);
  const shown =
    all || rows.size <= MOST_ROWS ? [...rows] : [...rows].filter(([, own]) => !passes(own)).slice(0, MOST_ROWS);
  const width = shown.reduce((most, [label]) => Math.max(most, label.length), 0);
  const cell = ({ reason, passed, by }: Drill): string =>
    `${reason}${by === 'stand-in' ? '*' : ''}${passed ? '' : ' (failed)'}`;
  const lines = shown.map(
    ([label, own]) => `${passes(own) ? '✓' : '✗'} ${label.padEnd(width)}  ${own.map(cell).join(' ')}\n`,
  );
  return lines.length ? `${lines.join('')}\n` : '';
}
