import type { Closure, Module, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { calls } from './lower-calls.ts';
import { definitions } from './lower-definitions.ts';
import { expressions } from './lower-expressions.ts';
import { statements } from './lower-statements.ts';
import { strings } from './lower-strings.ts';
import { variables } from './lower-variables.ts';
import { builtin, codeIn, type Lowering, lowerBody } from './lowering.ts';
import { SCRIPT } from './names.ts';
import { pageOf } from './page.ts';

const isEmpty = (node: Node): boolean => node.op === 'block' && node.body.every(isEmpty);

/** A file is its declarations, and a function that holds its top-level code: a request or an `include` runs that. */
export function lowerModule(root: Syntax): Module {
  const home = root.child('namespace_definition')?.field('name')?.text ?? '';
  const file: Lowering = {
    lower: (node) => ir.lowerBy(table, node),
    names: { namespace: '', home, imports: new Map() },
    page: pageOf(root),
    declarations: new Map(),
    body: { name: '', globals: new Set(), locals: new Set(), shared: new Set() },
    elements: [],
    type: undefined,
  };
  const families = [expressions, strings, variables, calls, statements, definitions];
  const table: Map<string, (node: Syntax) => Node> = new Map(
    families.flatMap((family) => Object.entries(family(file))),
  );

  const code = lowerBody(file, root, { name: '', shared: new Set() }, () => codeIn(root).map(file.lower));
  const body = [...file.declarations.values()];
  if (!isEmpty(code)) {
    const top = { start: 0, end: 0 };
    const script: Closure = {
      op: 'closure',
      start: root.start,
      end: root.end,
      name: '',
      parameters: [],
      body: ir.block(root, [builtin(top, '%enter'), code]),
    };
    body.push(ir.declare(root, SCRIPT, script, 'lazy'), ir.operator(root, 'include', builtin(top, '%lasting')));
  }
  return { body: ir.block(root, body), namespace: home, declares: [...file.declarations.keys()] };
}
