// Takes the place of the MCP SDK's Node shim in a generated server, which would otherwise load ajv at every start.

/** Only the SDK's own stdio transport reads this, and we bring ours. */
export const process = undefined;

/** The SDK makes one for each server, and uses it only in the high-level calls that we avoid. */
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('This server validates with the pipeline, and carries no other validator.');
  }
}
