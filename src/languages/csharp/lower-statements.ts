import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerAssignment, lowerVariable } from './lower-expressions.ts';
import { simpleName } from './lower-types.ts';
import { declarationsIn, initialValueOf, nameOf, operandsOf } from './names.ts';

/** Errors whose text comes from a driver or from the platform. A program's own are written for its users. */
const INTERNAL_ERROR = /^(?:System|IO|Db\w*|\w*S[qQ][lL]\w*|Npgsql|Postgres|Oracle|OleDb|Odbc|FileNotFound|)Exception$/;

export function statements(context: Context): ir.Lowerings {
  const { lower, names } = context;
  const scoped = (node: Syntax, body: () => Node[]) => ir.block(node, names.within(body), true);
  const sequence = (node: Syntax) => scoped(node, () => operandsOf(node).map(lower));
  const nothing = (node: Syntax) => ir.block(node, []);
  const part = (node: Syntax, role: string) => lower(node.field(role));
  const jump = (kind: 'return' | 'throw' | 'break' | 'continue') => (node: Syntax) => {
    const [value] = operandsOf(node);
    return ir.jump(node, kind, value && lower(value));
  };

  const declaration = (node: Syntax): Node => {
    const declared = node.children.slice(1).map((declarator) => {
      const initial = initialValueOf(declarator);
      const value = initial ? lower(initial) : ir.constant(declarator, null);
      const name = nameOf(declarator.field('name'));
      return name
        ? lowerVariable(context, declarator, name, node.field('type'), value)
        : lowerAssignment(context, declarator, declarator.first, value);
    });
    return declared.length === 1 && declared[0] ? declared[0] : ir.block(node, declared);
  };

  const handler = (clause: Syntax): Node =>
    scoped(clause, () => {
      const caught = clause.child('catch_declaration');
      const at = caught?.field('name');
      if (!at) return [part(clause, 'body')];
      const error = INTERNAL_ERROR.test(simpleName(caught?.field('type'))) ? ir.operator(at, 'caught') : ir.unknown(at);
      return [lowerVariable(context, at, nameOf(at), undefined, error), part(clause, 'body')];
    });

  // Which symbols a build defines is not known, so either side can be compiled.
  const conditional = (node: Syntax): Node => {
    const own = node.children.filter(({ role }) => !role).map(lower);
    const other = node.field('alternative');
    if (node.type === 'preproc_else') return ir.block(node, own);
    return ir.branch(node, ir.operator(node, 'numeric'), ir.block(node, own), other && lower(other));
  };

  const directives = ['region', 'endregion', 'pragma', 'nullable', 'line', 'warning', 'error', 'define', 'undef'];
  return {
    ...Object.fromEntries(directives.map((name) => [`preproc_${name}`, nothing])),
    preproc_if: conditional,
    preproc_elif: conditional,
    preproc_else: conditional,
    block: sequence,
    using_statement: sequence,
    lock_statement: sequence,
    fixed_statement: sequence,
    checked_statement: sequence,
    unsafe_statement: sequence,
    empty_statement: nothing,
    goto_statement: nothing,
    labeled_statement: (node) => lower(node.children.at(-1)),
    expression_statement: (node) => lower(node.first),
    local_declaration_statement: (node) => lower(node.child('variable_declaration')),
    variable_declaration: declaration,
    return_statement: jump('return'),
    throw_statement: jump('throw'),
    break_statement: jump('break'),
    continue_statement: jump('continue'),
    yield_statement: (node) =>
      node.child('break') ? ir.jump(node, 'return') : ir.jump(node, 'yield', lower(node.all.at(-1))),
    if_statement: (node) =>
      ir.branch(
        node,
        part(node, 'condition'),
        part(node, 'consequence'),
        node.field('alternative') && part(node, 'alternative'),
      ),
    while_statement: (node) => ir.loop(node, part(node, 'condition'), part(node, 'body')),
    do_statement(node) {
      const body = part(node, 'body');
      const again = ir.branch(node, part(node, 'condition'), nothing(node), ir.jump(node, 'break'));
      return ir.loop(node, ir.constant(node, true), ir.block(node, [body, again]));
    },
    for_statement: (node) =>
      scoped(node, () => {
        const start = node.fields('initializer').map(lower);
        const test = node.field('condition') ? part(node, 'condition') : ir.constant(node, true);
        return [
          ...start,
          ir.loop(node, test, ir.block(node, [part(node, 'body'), ...node.fields('update').map(lower)])),
        ];
      }),
    foreach_statement: (node) =>
      ir.withTemporary(node, part(node, 'right'), (items) => {
        const left = node.field('left');
        const item = ir.operator(items, 'element', items);
        const bind = () =>
          left?.type === 'identifier'
            ? lowerVariable(context, left, nameOf(left), node.field('type'), item)
            : lowerAssignment(context, node, left, item);
        const turn = scoped(node, () => [bind(), part(node, 'body')]);
        return [ir.loop(node, undefined, turn)];
      }),
    try_statement(node) {
      const body = part(node, 'body');
      const clauses = declarationsIn(node).filter(({ type }) => type === 'catch_clause');
      const cleanup = node.child('finally_clause');
      return ir.attempt(node, body, clauses.map(handler), cleanup && lower(cleanup.first));
    },
  };
}
