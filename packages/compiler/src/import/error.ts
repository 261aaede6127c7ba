import type { Finding } from '../finding.ts';
import { LIMITS } from '../limits.ts';

/** Why an import cannot go ahead. Nothing has been written. */
export class ImportError extends Error {
  /** The mistakes in files that stand in the way, where that is the cause. */
  readonly findings: Finding[];

  constructor(message: string, findings: Finding[] = []) {
    super(message);
    this.findings = findings;
  }
}

/** A file that is not there, or that may not be taken. Where a `$ref` names it, that costs only the operations that use it. */
export class MissingFile extends ImportError {}

/** The refusal of a description past the size limit. */
export function tooLarge(): ImportError {
  return new ImportError(
    `The description is larger than ${LIMITS.descriptionBytes / 2 ** 20} MiB, which is the limit.`,
  );
}
