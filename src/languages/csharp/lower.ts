import type { Closure, Module, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { calls } from './lower-calls.ts';
import { lowerClass, TYPE_DECLARATIONS } from './lower-classes.ts';
import { creations } from './lower-creations.ts';
import { expressions } from './lower-expressions.ts';
import { patterns } from './lower-patterns.ts';
import { statements } from './lower-statements.ts';
import { segmentsOf } from './lower-types.ts';
import { declarationsIn, hasModifier, type Names, nameOf, newNames } from './names.ts';

export interface Context {
  lower: (node: Syntax | undefined) => Node;
  names: Names;
}

/** What a file holds, whichever namespaces it is in. Types are bound under their qualified names. */
interface Contents {
  body: Node[];
  declares: string[];
  statements: Syntax[];
}

/** The linker reads `using` directives from imports that do nothing: `using A.B`, `global A.B` and `using X=A.B`. */
function lowerUsing(node: Syntax): Node {
  const target = segmentsOf(node.children.at(-1))?.join('.') ?? '';
  if (node.child('static')) return ir.operator(node, 'include', ir.importOf(node, target));
  const alias = node.child('=') ? `${nameOf(node.field('name'))}=` : '';
  return ir.importOf(node, `${node.child('global') ? 'global' : 'using'} ${alias}${target}`);
}

function addNestedTypes(contents: Contents, type: Syntax, outer: string): void {
  for (const node of declarationsIn(type.field('body')).filter((each) => TYPE_DECLARATIONS.has(each.type))) {
    const name = nameOf(node.field('name'));
    contents.declares.push(`${outer}.${name}`);
    contents.body.push(ir.declare(node, `${outer}.${name}`, ir.field(node, ir.name(node, outer), name), 'lazy'));
    addNestedTypes(contents, node, `${outer}.${name}`);
  }
}

function addType(context: Context, contents: Contents, node: Syntax, prefix: string): void {
  const type = lowerClass(context, node);
  const qualified = prefix + type.name;
  if (contents.declares.includes(qualified)) {
    contents.body.push(ir.declare(node, `%${node.start}`, { ...type, reopens: ir.name(node, qualified) }, 'lazy'));
  } else {
    const reopens = hasModifier(node, 'partial') ? ir.importOf(node, `partial ${qualified}`) : undefined;
    contents.declares.push(qualified);
    contents.body.push(ir.declare(node, qualified, { ...type, reopens }, 'lazy'));
  }
  addNestedTypes(contents, node, qualified);
}

function addContents(context: Context, contents: Contents, container: Syntax | undefined, outer: string): void {
  let prefix = outer;
  for (const node of declarationsIn(container)) {
    const inner = () => `${prefix}${segmentsOf(node.field('name'))?.join('.')}.`;
    if (node.type === 'using_directive') contents.body.push(lowerUsing(node));
    else if (node.type === 'file_scoped_namespace_declaration') prefix = inner();
    else if (node.type === 'namespace_declaration') addContents(context, contents, node.field('body'), inner());
    else if (node.type === 'ERROR') addContents(context, contents, node, prefix);
    else if (node.type === 'global_statement') contents.statements.push(...node.children);
    else if (TYPE_DECLARATIONS.has(node.type)) addType(context, contents, node, prefix);
  }
}

export function lowerModule(root: Syntax): Module {
  const context: Context = { lower: (node) => ir.lowerBy(table, node), names: newNames() };
  const parts = [expressions, calls, creations, patterns, statements];
  const table = new Map(parts.flatMap((part) => Object.entries(part(context))));
  const contents: Contents = { body: [], declares: [], statements: [] };
  addContents(context, contents, root, '');
  if (contents.statements.length > 0) {
    // As for the compiler, top-level statements are a method. So they run once every class is known.
    const body = ir.block(root, contents.statements.map(context.lower), true);
    const main: Closure = { op: 'closure', start: root.start, end: root.end, name: 'Main', parameters: [], body };
    contents.body.push(main);
  }
  return { body: ir.block(root, contents.body), declares: contents.declares };
}
