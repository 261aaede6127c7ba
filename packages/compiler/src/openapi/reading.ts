import type { Flaw, Node } from './node.ts';
import type { SchemaPool } from './pool.ts';
import type { References } from './references.ts';

/** What the readers of one operation share. */
export interface Reading {
  /** Swagger 2.0, and not OpenAPI 3. */
  swagger: boolean;
  references: References;
  pool: SchemaPool;
  operation: Node;
  flaws: Flaw[];
}
