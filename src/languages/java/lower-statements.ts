import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerClass, TYPE_DECLARATIONS } from './lower-classes.ts';
import { declaredAs, lowerType, simpleName } from './lower-types.ts';

/** Errors whose text comes from a driver or from the platform. A program's own are written for its users. */
export const INTERNAL_ERROR =
  /^(?:Throwable|Error|(?:Runtime|IO|SQL\w*|DataAccess|Naming|Persistence|Hibernate|FileNotFound|)Exception)$/;

export function statements(context: Context): ir.Lowerings {
  const { lower, names } = context;
  const scoped = (node: Syntax, body: () => Node[]) => ir.block(node, names.within(body), true);
  const block = (node: Syntax) => scoped(node, () => node.children.map(lower));
  // The grammar leaves no node for a lone `;`.
  const part = (node: Syntax, role: string) => (node.field(role) ? lower(node.field(role)) : ir.block(node, []));

  const variable = (declarator: Syntax, written: Syntax | undefined, value: Node): Node => {
    const name = declarator.field('name')?.text ?? '';
    const type = declarator.field('dimensions') ? undefined : lowerType(written);
    names.declare(name, { type });
    return ir.declare(declarator, names.variable(name), declaredAs(type, value));
  };

  const declaration = (node: Syntax): Node => {
    const declared = node.fields('declarator').map((declarator) => {
      const value = declarator.field('value');
      return variable(declarator, node.field('type'), value ? lower(value) : ir.constant(declarator, null));
    });
    return declared.length === 1 && declared[0] ? declared[0] : ir.block(node, declared);
  };

  const handler = (clause: Syntax): Node =>
    scoped(clause, () => {
      const parameter = clause.child('catch_formal_parameter') ?? clause;
      const types = parameter.child('catch_type')?.children ?? [];
      const at = parameter.field('name') ?? parameter;
      const isInternal = types.some((type) => INTERNAL_ERROR.test(simpleName(type)));
      const error = isInternal ? ir.operator(at, 'caught') : ir.unknown(at);
      return [
        variable(parameter, undefined, declaredAs(ir.importOf(at, 'java.lang.Throwable'), error)),
        lower(clause.field('body')),
      ];
    });

  const attempt = (node: Syntax): Node => {
    const resource = (each: Syntax) =>
      each.field('name') ? variable(each, each.field('type'), lower(each.field('value'))) : lower(each.first);
    const body = scoped(node, () => [
      ...(node.field('resources')?.children ?? []).map(resource),
      lower(node.field('body')),
    ]);
    const handlers = node.children.filter(({ type }) => type === 'catch_clause').map(handler);
    const cleanup = node.child('finally_clause');
    return ir.attempt(node, body, handlers, cleanup && lower(cleanup.first));
  };

  const localClass = (node: Syntax) => {
    const type = lowerClass(context, node);
    return ir.declare(node, type.name, type);
  };

  return {
    ...Object.fromEntries([...TYPE_DECLARATIONS].map((type) => [type, localClass])),
    block,
    constructor_body: block,
    synchronized_statement: block,
    expression_statement: (node) => lower(node.first),
    local_variable_declaration: declaration,
    return_statement: (node) => ir.jump(node, 'return', node.first && lower(node.first)),
    throw_statement: (node) => ir.jump(node, 'throw', lower(node.first)),
    break_statement: (node) => ir.jump(node, 'break'),
    continue_statement: (node) => ir.jump(node, 'continue'),
    // Assertions are off unless the JVM is told otherwise, so they guard nothing.
    assert_statement: (node) => ir.block(node, []),
    labeled_statement: (node) => ({ ...ir.block(node, node.children.slice(1).map(lower)), breakable: true }),
    if_statement: (node) =>
      ir.branch(
        node,
        lower(node.field('condition')),
        part(node, 'consequence'),
        node.field('alternative') && part(node, 'alternative'),
      ),
    while_statement: (node) => ir.loop(node, lower(node.field('condition')), part(node, 'body')),
    do_statement(node) {
      const exit = ir.branch(node, lower(node.field('condition')), ir.block(node, []), ir.jump(node, 'break'));
      return ir.loop(node, ir.constant(node, true), ir.block(node, [part(node, 'body'), exit]));
    },
    for_statement: (node) =>
      scoped(node, () => {
        const start = node.fields('init').map(lower);
        const test = node.field('condition') ? lower(node.field('condition')) : ir.constant(node, true);
        const turn = ir.block(node, [part(node, 'body'), ...node.fields('update').map(lower)]);
        return [...start, ir.loop(node, test, turn)];
      }),
    enhanced_for_statement: (node) =>
      ir.withTemporary(node, lower(node.field('value')), (items) => {
        const turn = scoped(node, () => [
          variable(node, node.field('type'), ir.operator(items, 'element', items)),
          part(node, 'body'),
        ]);
        return [ir.loop(node, undefined, turn)];
      }),
    try_statement: attempt,
    try_with_resources_statement: attempt,
  };
}
