import type { Node } from 'oxc-parser';
import { isCast, type Module, nameOf, property, resolved, textOf } from './module.ts';

/** A tool that source code hands to a framework by itself. */
export interface Registration {
  framework: string;
  /** Absent when the name is only known at run time. */
  name?: string;
  offset: number;
}

const PACKAGES = {
  MCP: /^(@modelcontextprotocol\/|fastmcp$)/,
  LangChain: /^(@langchain\/|langchain(\/|$))/,
  'the AI SDK': /^(ai(\/|$)|@ai-sdk\/)/,
  'OpenAI Agents': /^@openai\/agents/,
};
type Framework = keyof typeof PACKAGES;

/** What one framework's way of registering finds at a node: the names, `undefined` for one that cannot be read. */
type Finder = (node: Node, module: Module) => (string | undefined)[];

/** The export of a framework that an expression names, through any alias or namespace. */
function exportOf(node: Node | null | undefined, framework: Framework, { imports }: Module): string | undefined {
  const local = nameOf(node?.type === 'MemberExpression' ? node.object : node) ?? '';
  const name = imports
    .find((each) => PACKAGES[framework].test(each.specifier) && each.names.has(local))
    ?.names.get(local);
  return node?.type === 'MemberExpression' ? name && nameOf(node.property) : name;
}

const loads = (framework: Framework, { imports }: Module): boolean =>
  imports.some((each) => PACKAGES[framework].test(each.specifier));

const textIn = (node: Node | null | undefined, { nodes }: Module): string | undefined => textOf(resolved(node, nodes));

const stated = (options: Node | undefined, module: Module): string | undefined =>
  textIn(property(resolved(options, module.nodes), 'name'), module);

const mcp: Finder = (node, module) => {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return [];
  const method = nameOf(node.callee.property);
  const [first] = node.arguments;
  // A file that is handed its server imports nothing, and is known by the shape of the call.
  const isServer = loads('MCP', module);
  const fits = isServer || node.arguments.length > 2 || /Function/.test(node.arguments.at(-1)?.type ?? '');
  if (fits && method === 'registerTool') return [textIn(first, module)];
  if (
    fits &&
    method === 'tool' &&
    first?.type !== 'ObjectExpression' &&
    node.arguments.length > 1 &&
    !exportOf(node.callee, 'LangChain', module)
  ) {
    return [textIn(first, module)];
  }
  if (!isServer) return [];
  if (method === 'addTool') return [stated(first, module)];
  if (method !== 'setRequestHandler' || !/^(ListToolsRequestSchema|tools\/list)$/.test(nameOf(first) ?? '')) return [];
  const listed = [...module.nodes.keys()].filter((each) => property(each, 'name') && property(each, 'inputSchema'));
  return listed.length ? listed.map((each) => stated(each, module)) : [undefined];
};

const langChain: Finder = (node, module) => {
  const named = (callee: Node | null): string => exportOf(callee, 'LangChain', module) ?? '';
  if (node.type === 'CallExpression' && named(node.callee) === 'tool') return [stated(node.arguments[1], module)];
  if (node.type === 'NewExpression' && /^Dynamic(Structured)?Tool$/.test(named(node.callee)))
    return [stated(node.arguments[0], module)];
  if (
    (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') &&
    /^(Structured)?Tool$/.test(named(node.superClass))
  ) {
    const field = node.body.body.find((each) => each.type === 'PropertyDefinition' && nameOf(each.key) === 'name');
    return [field?.type === 'PropertyDefinition' ? textIn(field.value, module) : undefined];
  }
  return [];
};

// An AI SDK tool has no name of its own: it takes the key that it is listed under.
const aiSdk: Finder = (node, module) => {
  const around = module.nodes.get(node);
  const parent = isCast(around) ? module.nodes.get(around) : around;
  const made =
    node.type === 'CallExpression' && /^(tool|dynamicTool)$/.test(exportOf(node.callee, 'the AI SDK', module) ?? '');
  const plain =
    parent?.type === 'Property' &&
    property(node, 'execute') &&
    (property(node, 'inputSchema') ?? property(node, 'parameters'));
  if (!made && !(plain && loads('the AI SDK', module))) return [];
  if (parent?.type === 'Property') return [parent.computed ? textIn(parent.key, module) : nameOf(parent.key)];
  if (parent?.type === 'AssignmentExpression' && parent.left.type === 'MemberExpression')
    return [parent.left.computed ? textIn(parent.left.property, module) : nameOf(parent.left.property)];
  const variable = parent?.type === 'VariableDeclarator' ? nameOf(parent.id) : undefined;
  if (!variable) return [undefined];
  const keys = [...module.nodes.keys()].flatMap((each) =>
    each.type === 'Property' && each.value.type === 'Identifier' && each.value.name === variable
      ? [nameOf(each.key)]
      : [],
  );
  return keys.length ? keys : [variable];
};

const openAiAgents: Finder = (node, module) => {
  if (node.type !== 'CallExpression' || exportOf(node.callee, 'OpenAI Agents', module) !== 'tool') return [];
  return [stated(node.arguments[0], module) ?? nameOf(property(node.arguments[0], 'execute'))];
};

const FINDERS: Record<Framework, Finder> = {
  MCP: mcp,
  LangChain: langChain,
  'the AI SDK': aiSdk,
  'OpenAI Agents': openAiAgents,
};

/** The tools that a file registers by hand with MCP, LangChain, the AI SDK or OpenAI Agents. */
export function registrationsIn(module: Module): Registration[] {
  const nodes = [...module.nodes.keys()];
  return Object.entries(FINDERS).flatMap(([framework, find]) =>
    nodes.flatMap((node) => find(node, module).map((name) => ({ framework, name, offset: node.start }))),
  );
}
