export { type Definition, definitionOf } from './definition.ts';
export { mapSubschemas } from './map-subschemas.ts';
export { type McpTool, mcpPages, mcpToolOf } from './mcp.ts';
export { outline } from './outline.ts';
