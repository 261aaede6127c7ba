import { type Node, parseSync, visitorKeys } from 'oxc-parser';

/** A module that a file loads when it runs. An import of types alone loads nothing. */
export interface Import {
  specifier: string;
  offset: number;
  /** Local name to exported name; `*` for the whole module. */
  names: Map<string, string>;
}

/** A parsed file, as the scans read it. */
export interface Module {
  /** Every node, with its parent. */
  nodes: Map<Node, Node | undefined>;
  imports: Import[];
  error?: { message: string; offset: number };
}

/** The value of a string literal, or of a template with nothing filled in. */
export function textOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  return node?.type === 'TemplateLiteral' && node.quasis.length === 1
    ? (node.quasis[0]?.value.cooked ?? undefined)
    : undefined;
}

/** An identifier's name or a string's value, as a key is written. */
export function nameOf(node: Node | null | undefined): string | undefined {
  return node?.type === 'Identifier' ? node.name : textOf(node);
}

/** Whether a node only gives a type to the expression inside it. */
export function isCast(node: Node | null | undefined): node is Node & { expression: Node } {
  return node?.type === 'TSAsExpression' || node?.type === 'TSSatisfiesExpression';
}

/** The value under a key of an object literal. */
export function property(object: Node | null | undefined, key: string | undefined): Node | undefined {
  if (object?.type !== 'ObjectExpression') return undefined;
  return object.properties.flatMap((each) =>
    each.type === 'Property' && nameOf(each.key) === key ? [each.value] : [],
  )[0];
}

/** What the nearest variable of a name was given. A parameter hides those further out. */
function initialValue(use: Node & { name: string }, nodes: Module['nodes']): Node | null | undefined {
  for (let scope = nodes.get(use); scope; scope = nodes.get(scope)) {
    if ('params' in scope && scope.params.some((each) => nameOf(each) === use.name)) return undefined;
    const statements = scope.type === 'Program' || scope.type === 'BlockStatement' ? scope.body : [];
    const declared = statements
      .map((each) => (each.type === 'ExportNamedDeclaration' ? each.declaration : each))
      .flatMap((each) => (each?.type === 'VariableDeclaration' ? each.declarations : []))
      .find(({ id }) => nameOf(id) === use.name);
    if (declared) return declared.init;
  }
  return undefined;
}

/** An expression with its casts taken off and this file's constants filled in. */
export function resolved(
  node: Node | null | undefined,
  nodes: Module['nodes'],
  seen = new Set<unknown>(),
): typeof node {
  if (seen.has(node)) return undefined;
  const further = (next: typeof node): typeof node => resolved(next, nodes, new Set(seen).add(node));
  if (node?.type === 'Identifier') return further(initialValue(node, nodes));
  if (node?.type === 'MemberExpression' && !node.computed)
    return further(property(further(node.object), nameOf(node.property)));
  return isCast(node) ? further(node.expression) : node;
}

// What `const x = require(…)` or `const { a: b } = await import(…)` binds.
function boundNames(load: Node, nodes: Module['nodes']): Import['names'] {
  let parent = nodes.get(load);
  if (parent?.type === 'AwaitExpression') parent = nodes.get(parent);
  const target = parent?.type === 'VariableDeclarator' ? parent.id : undefined;
  if (target?.type === 'Identifier') return new Map([[target.name, '*']]);
  const properties = target?.type === 'ObjectPattern' ? target.properties : [];
  return new Map(
    properties.flatMap((each) =>
      each.type === 'Property' ? [[nameOf(each.value) ?? '', nameOf(each.key) ?? '']] : [],
    ),
  );
}

function loadedBy(
  node: Node,
  nodes: Module['nodes'],
): [source: Node | null | undefined, names: Import['names']] | undefined {
  switch (node.type) {
    case 'ImportDeclaration': {
      const values = node.specifiers.filter((each) => each.type !== 'ImportSpecifier' || each.importKind !== 'type');
      if (node.importKind === 'type' || (node.specifiers.length > 0 && values.length === 0)) return undefined;
      const names = values.map(
        (each) => [each.local.name, (each.type === 'ImportSpecifier' && nameOf(each.imported)) || '*'] as const,
      );
      return [node.source, new Map(names)];
    }
    case 'ExportNamedDeclaration':
      if (node.specifiers.every((each) => each.exportKind === 'type')) return undefined;
      return node.exportKind === 'type' ? undefined : [node.source, new Map()];
    case 'ExportAllDeclaration':
      return node.exportKind === 'type' ? undefined : [node.source, new Map()];
    case 'TSImportEqualsDeclaration':
      if (node.importKind === 'type' || node.moduleReference.type !== 'TSExternalModuleReference') return undefined;
      return [node.moduleReference.expression, new Map([[node.id.name, '*']])];
    case 'ImportExpression':
      return [node.source, boundNames(node, nodes)];
    case 'CallExpression': {
      const maker = node.callee.type === 'Identifier' ? resolved(node.callee, nodes) : node.callee;
      const made = maker?.type === 'CallExpression' && nameOf(maker.callee) === 'createRequire';
      return made || nameOf(node.callee) === 'require' ? [node.arguments[0], boundNames(node, nodes)] : undefined;
    }
    default:
      return undefined;
  }
}

/** Parses JavaScript or TypeScript, by the file's ending. */
export function parseModule(file: string, text: string): Module {
  const { program, errors } = parseSync(file, text, {
    lang: /\.[cm]?js$/.test(file) ? 'jsx' : undefined,
    sourceType: file.endsWith('.cjs') ? 'commonjs' : undefined,
    preserveParens: false,
  });
  const nodes: Module['nodes'] = new Map([[program, undefined]]);
  for (const node of nodes.keys()) {
    const children = (visitorKeys[node.type] ?? []).flatMap((key) => Reflect.get(node, key) as Node | Node[] | null);
    for (const child of children) if (child) nodes.set(child, node);
  }
  const imports = [...nodes.keys()].flatMap((node) => {
    const [source, names] = loadedBy(node, nodes) ?? [];
    const written = resolved(source, nodes);
    // The fixed start of a template is enough to tell the package.
    const specifier = written?.type === 'TemplateLiteral' ? written.quasis[0]?.value.raw : textOf(written);
    return source && names && specifier !== undefined ? [{ specifier, offset: source.start, names }] : [];
  });
  const [error] = errors;
  return { nodes, imports, error: error && { message: error.message, offset: error.labels[0]?.start ?? 0 } };
}
