import type { Rule } from '../rule.ts';
import { compositeCycle } from './composite-cycle.ts';
import { deprecatedTool } from './deprecated-tool.ts';
import { effectMismatch } from './effect-mismatch.ts';
import { experimentalTool } from './experimental-tool.ts';
import { incompleteSpec } from './incomplete-spec.ts';
import { missingSentence } from './missing-sentence.ts';
import { neverAllowed } from './never-allowed.ts';
import { noContractEntry } from './no-contract-entry.ts';
import { noToolSpec } from './no-tool-spec.ts';
import { pastSunset } from './past-sunset.ts';
import { sharedPolicy } from './shared-policy.ts';
import { unconfirmedWrite } from './unconfirmed-write.ts';
import { unsafeRetry } from './unsafe-retry.ts';
import { versionMismatch } from './version-mismatch.ts';

/** Every rule, in the order of the nine admission checks, then the other errors, then the warnings. */
export const RULES: readonly Rule[] = [
  noContractEntry,
  effectMismatch,
  versionMismatch,
  neverAllowed,
  incompleteSpec,
  missingSentence,
  unsafeRetry,
  unconfirmedWrite,
  sharedPolicy,
  pastSunset,
  compositeCycle,
  experimentalTool,
  noToolSpec,
  deprecatedTool,
];
