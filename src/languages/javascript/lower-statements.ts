import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Lower } from './lower.ts';
import { lowerBinding, lowerType } from './lower-targets.ts';

const DECLARES_IN_BLOCK = /^(?:lexical|class|function|generator_function)_declaration$/;
const SPLICED = /^(?:import|export)_statement$/;
const BODY_OWNER = /function|method_definition|program|export_statement/;

/** Lowers the statements of one block. Imports and exports can declare several names, which belong to that block. */
export function lowerStatements(lower: Lower, nodes: readonly Syntax[]): Node[] {
  return nodes.flatMap((node) => {
    const lowered = lower(node);
    return lowered.op === 'block' && SPLICED.test(node.type) ? lowered.body : lowered;
  });
}

export function statements(lower: Lower): ir.Lowerings {
  const nothing = (node: Syntax) => ir.block(node, []);
  const optional = (node: Syntax | undefined) => node && lower(node);

  const declaration = (node: Syntax): Node => {
    // A `var` in a nested block belongs to the function, which is where an undeclared name is made.
    const owner = node.parent?.type === 'statement_block' ? node.parent.parent : node.parent;
    const declare = node.type !== 'variable_declaration' || BODY_OWNER.test(owner?.type ?? '') ? 'local' : undefined;
    const bindings = node.children.map((declarator) => {
      const value = optional(declarator.field('value')) ?? ir.unknown(declarator);
      const typed = ir.typed(value, lowerType(declarator.field('type')), value);
      return lowerBinding(lower, declarator, declarator.field('name'), typed, declare);
    });
    return bindings.length === 1 && bindings[0] ? bindings[0] : ir.block(node, bindings);
  };

  const forEach = (node: Syntax): Node => {
    const loop = ir.withTemporary(node, lower(node.field('right')), (items) => {
      const item = ir.operator(items, node.field('operator')?.type === 'in' ? 'key' : 'element', items);
      const target = node.field('left');
      const next = lowerBinding(lower, target ?? node, target, item, node.field('kind') && 'local');
      return [ir.loop(node, undefined, ir.block(node, [next, lower(node.field('body'))]))];
    });
    return { ...loop, scoped: true };
  };

  const counted = (node: Syntax): Node => {
    const condition = node.field('condition');
    const test = condition?.named && condition.type !== 'empty_statement' ? lower(condition) : undefined;
    // The step comes first, so that a `continue` cannot skip it and leave the counter a constant.
    const step = node.field('increment');
    const body = ir.block(node, [...(step ? [lower(step)] : []), lower(node.field('body'))]);
    return ir.block(node, [lower(node.field('initializer')), ir.loop(node, test, body)], true);
  };

  const handler = (clause: Syntax): Node => {
    const parameter = clause.field('parameter');
    const caught = parameter
      ? [lowerBinding(lower, parameter, parameter, ir.operator(parameter, 'caught'), 'local')]
      : [];
    return ir.block(clause, [...caught, lower(clause.field('body'))], true);
  };

  return {
    statement_block(node) {
      const { children } = node;
      const isScoped =
        !BODY_OWNER.test(node.parent?.type ?? '') && children.some(({ type }) => DECLARES_IN_BLOCK.test(type));
      return ir.block(node, lowerStatements(lower, children), isScoped || undefined);
    },
    expression_statement: (node) => lower(node.first),
    lexical_declaration: declaration,
    variable_declaration: declaration,
    using_declaration: declaration,
    if_statement: (node) =>
      ir.branch(
        node,
        lower(node.field('condition')),
        lower(node.field('consequence')),
        optional(node.field('alternative')?.first),
      ),
    switch_statement: (node) =>
      ir.withTemporary(node, lower(node.field('value')), (subject) => {
        const cases = (node.field('body')?.children ?? []).map((clause) => ({
          at: clause,
          tests: clause.fields('value').map((value) => ir.operator(value, '==', subject, lower(value))),
          body: lowerStatements(lower, clause.fields('body')),
        }));
        return [ir.fallThroughSwitch(node, cases)];
      }),
    for_statement: counted,
    for_in_statement: forEach,
    while_statement: (node) => ir.loop(node, lower(node.field('condition')), lower(node.field('body'))),
    do_statement: (node) =>
      ir.loop(node, undefined, ir.block(node, [lower(node.field('body')), lower(node.field('condition'))])),
    try_statement: (node) =>
      ir.attempt(
        node,
        lower(node.field('body')),
        node.fields('handler').map(handler),
        optional(node.field('finalizer')?.field('body')),
      ),
    return_statement: (node) => ir.jump(node, 'return', optional(node.first)),
    throw_statement: (node) => ir.jump(node, 'throw', optional(node.first)),
    break_statement: (node) => ir.jump(node, 'break'),
    continue_statement: (node) => ir.jump(node, 'continue'),
    labeled_statement: (node) => ({ ...ir.block(node, [lower(node.field('body'))]), breakable: true }),
    with_statement: (node) => lower(node.field('body')),
    internal_module: (node) => lower(node.field('body')),
    module: nothing,
    empty_statement: nothing,
    debugger_statement: nothing,
    hash_bang_line: nothing,
    interface_declaration: nothing,
    type_alias_declaration: nothing,
    ambient_declaration: nothing,
    function_signature: nothing,
    import_alias: nothing,
  };
}
