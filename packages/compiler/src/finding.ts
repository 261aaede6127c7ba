/** A place in a file. Lines and columns count from 1. */
export interface Position {
  /** With forward slashes, and starting with the contracts folder as it was given, as in `contracts/triage.contract.yaml`. */
  file: string;
  line: number;
  column: number;
}

/** One mistake or warning, and what would put it right. */
export interface Finding extends Position {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
  fix: string;
  /** The tool that it concerns, where there is one. */
  tool?: string;
}
