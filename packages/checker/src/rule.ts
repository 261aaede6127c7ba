import type { Finding, Position } from '@toolcharter/compiler';
import type { Project } from './project.ts';

/** A finding, with every tool that it keeps out when it is about a whole contract or service. */
export interface CheckFinding extends Finding {
  tools?: string[];
}

/** What a rule says. The severity is the rule's unless it is given. */
export type Complaint = Pick<CheckFinding, 'message' | 'fix' | 'tool' | 'tools'> & Partial<Pick<Finding, 'severity'>>;

/** Takes one complaint, with where it points. */
export type Report = (at: Position, complaint: Complaint) => void;

/** Text by path. The keys of a YAML file replace those of the same file in the sample project; other files are whole. */
export type Example = Record<string, string>;

/** One rule. Its two examples are both its tests and its `explain` page. */
export interface Rule {
  id: string;
  severity: Finding['severity'];
  /** One line: what must hold. */
  summary: string;
  reason: string;
  fix: string;
  wrong: Example;
  right: Example;
  /** Absent where the drills hold the rule. */
  check?(project: Project, report: Report): void | Promise<void>;
}

/** The files of the sample project that examples change: one contract that allows a read and a write. */
export const SAMPLE = {
  contract: 'contracts/support.contract.yaml',
  service: 'contracts/desk/service.yaml',
  read: 'contracts/desk/tools/get_ticket.yaml',
  write: 'contracts/desk/tools/add_reply.yaml',
  adapter: 'packages/sdk/adapters/get_ticket.ts',
} as const;

/** Joins the lines of an example. */
export function lines(...each: string[]): string {
  return `${each.join('\n')}\n`;
}

/** The sample contract's `allow`, with the given entries for the read and the write. */
export function allow(read = '{ effect: read, version: 1 }', write = '{ effect: write, version: 1 }'): string {
  return lines('allow:', `  get_ticket: ${read}`, `  add_reply: ${write}`);
}

/** The keys that bind one of the sample's Tool Specs to an adapter, and that adapter's file. */
export function adapterExample(spec: 'read' | 'write', code: string, ...keys: string[]): Example {
  const file = spec === 'read' ? SAMPLE.adapter : 'packages/sdk/adapters/add_reply.ts';
  return { [SAMPLE[spec]]: lines(`adapter: ${file}`, ...keys), [file]: `${code.trimEnd()}\n` };
}
