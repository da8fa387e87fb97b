import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Lower } from './lower.ts';
import { lowerType } from './lower-definitions.ts';
import { lowerOperation } from './lower-expressions.ts';
import { declareOuter, lowerBinding } from './lower-targets.ts';

/** Errors that tell of the program's insides. Narrower ones, such as a failed validation, are written for the client. */
const INTERNAL_ERROR =
  /\b(?:(?:Base)?Exception|(?:OS|IO|Database|Operational|Programming|Integrity|SQLAlchemy|CalledProcess)?Error)\b/;

function importBinding(statement: Syntax, imported: Syntax, valueOf: (name: string, isAliased: boolean) => Node): Node {
  const alias = imported.field('alias')?.text;
  const name = (imported.field('name') ?? imported).text;
  // Left for later at the top level, so that the order in which files are read cannot break an import cycle.
  const how = statement.parent?.type === 'module' ? 'lazy' : 'local';
  return ir.declare(imported, alias ?? name.split('.')[0] ?? name, valueOf(name, alias !== undefined), how);
}

export function statements(lower: Lower): ir.Lowerings {
  const block = (node: Syntax) => ir.block(node, node.children.map(lower));
  const nothing = (node: Syntax) => ir.block(node, []);
  const outer = (node: Syntax) => {
    declareOuter(node);
    return nothing(node);
  };
  const bodyOf = (clause: Syntax | undefined) => (clause ? [lower(clause.child('block'))] : []);

  const alternativeOf = (clauses: readonly Syntax[]) =>
    clauses.reduceRight<Node | undefined>((rest, clause) => {
      if (clause.type === 'else_clause') return lower(clause.field('body'));
      return ir.branch(clause, lower(clause.field('condition')), lower(clause.field('consequence')), rest);
    }, undefined);

  const withItem = (item: Syntax): Node => {
    const value = item.field('value');
    const pattern = value?.type === 'parenthesized_expression' ? value.first : value;
    if (pattern?.type !== 'as_pattern') return lower(value);
    return lowerBinding(lower, item, pattern.field('alias'), lower(pattern.first));
  };

  const handler = (clause: Syntax): Node => {
    const alias = clause.field('alias') ?? clause.child('as_pattern')?.field('alias');
    if (!alias) return ir.block(clause, bodyOf(clause));
    const types = clause.text.slice(0, alias.start - clause.start);
    const error = INTERNAL_ERROR.test(types) ? ir.operator(alias, 'caught') : ir.unknown(alias);
    return ir.block(clause, [lowerBinding(lower, alias, alias, error), ...bodyOf(clause)]);
  };

  /** The test for a pattern. Names in it are bound to the subject, or to a part of it. */
  const matches = (pattern: Syntax | undefined, subject: Node): Node => {
    if (!pattern || pattern.text === '_') return ir.constant(pattern ?? subject, true);
    if (pattern.type === 'case_pattern') return matches(pattern.first, subject);
    if (pattern.type === 'union_pattern') {
      return ir.operator(pattern, 'or', ...pattern.children.map((option) => matches(option, subject)));
    }
    if (/^(?:string|integer|float|true|false|none)$/.test(pattern.type) && !pattern.parent?.child('-')) {
      return ir.operator(pattern, '==', subject, lower(pattern));
    }
    const isCapture = (node: Syntax) =>
      node.type === 'dotted_name' && node.all.length === 1 && node.parent?.type !== 'class_pattern';
    const part = isCapture(pattern) ? subject : ir.operator(pattern, 'element', subject);
    const captures = [pattern, ...pattern.findAll(isCapture)]
      .filter(isCapture)
      .map((name) => ir.declare(name, name.text, part));
    return ir.block(pattern, [...captures, ir.operator(pattern, 'numeric')]);
  };

  return {
    block,
    expression_statement: (node) => (node.children.length === 1 ? lower(node.first) : block(node)),
    assignment(node) {
      const right = node.field('right');
      if (!right) return nothing(node);
      return lowerBinding(
        lower,
        node,
        node.field('left'),
        ir.typed(right, lowerType(lower, node.field('type')), lower(right)),
      );
    },
    augmented_assignment(node) {
      const value = lowerOperation(lower, node, node.field('operator')?.type.slice(0, -1) ?? '');
      return lowerBinding(lower, node, node.field('left'), value);
    },
    return_statement: (node) => ir.jump(node, 'return', node.first && lower(node.first)),
    raise_statement: (node) => ir.jump(node, 'throw', node.first && lower(node.first)),
    break_statement: (node) => ir.jump(node, 'break'),
    continue_statement: (node) => ir.jump(node, 'continue'),
    assert_statement(node) {
      const test = lower(node.first);
      return test.op === 'constant' ? nothing(node) : ir.branch(node, test, nothing(node), ir.jump(node, 'throw'));
    },
    if_statement: (node) =>
      ir.branch(
        node,
        lower(node.field('condition')),
        lower(node.field('consequence')),
        alternativeOf(node.fields('alternative')),
      ),
    for_statement: (node) =>
      ir.withTemporary(node, lower(node.field('right')), (items) => {
        const target = node.field('left');
        const next = lowerBinding(lower, target ?? node, target, ir.operator(items, 'iterate', items));
        const otherwise = bodyOf(node.field('alternative')).map((body) => ir.branch(node, ir.unknown(node), body));
        return [ir.loop(node, undefined, ir.block(node, [next, lower(node.field('body'))])), ...otherwise];
      }),
    while_statement(node) {
      const otherwise = bodyOf(node.field('alternative')).map((body) => ir.branch(node, ir.unknown(node), body));
      return ir.block(node, [ir.loop(node, lower(node.field('condition')), lower(node.field('body'))), ...otherwise]);
    },
    try_statement(node) {
      const body = ir.block(node, [lower(node.field('body')), ...bodyOf(node.child('else_clause'))]);
      const handlers = node.children.filter(({ type }) => type.startsWith('except')).map(handler);
      return ir.attempt(node, body, handlers, bodyOf(node.child('finally_clause'))[0]);
    },
    with_statement(node) {
      const items = (node.child('with_clause')?.children ?? []).map(withItem);
      return ir.block(node, [...items, lower(node.field('body'))]);
    },
    match_statement: (node) =>
      ir.withTemporary(node, lower(node.field('subject')), (subject) => {
        const chain = (node.field('body')?.children ?? []).reduceRight<Node | undefined>((rest, clause) => {
          const guard = clause.field('guard');
          const tests = [matches(clause.child('case_pattern'), subject), ...(guard ? [lower(guard.first)] : [])];
          return ir.branch(clause, ir.operator(clause, 'and', ...tests), lower(clause.field('consequence')), rest);
        }, undefined);
        return chain ? [chain] : [];
      }),
    import_statement(node) {
      const moduleOf = (name: string, isAliased: boolean) =>
        ir.importOf(node, isAliased ? name : (name.split('.')[0] ?? name));
      return ir.block(
        node,
        node.fields('name').map((imported) => importBinding(node, imported, moduleOf)),
      );
    },
    import_from_statement(node) {
      const module = ir.importOf(node, node.field('module_name')?.text ?? '');
      if (node.child('wildcard_import')) return ir.operator(node, 'include', module);
      const bind = (imported: Syntax) => importBinding(node, imported, (name) => ir.field(imported, module, name));
      return ir.block(node, node.fields('name').map(bind));
    },
    exec_statement: (node) => ir.call(node, ir.name(node, 'exec'), [{ value: lower(node.field('code')) }]),
    print_statement: (node) => ir.unknown(node, node.fields('argument').map(lower)),
    global_statement: outer,
    nonlocal_statement: outer,
    future_import_statement: nothing,
    pass_statement: nothing,
    delete_statement: nothing,
    type_alias_statement: nothing,
  };
}
