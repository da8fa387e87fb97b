import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { admittedBy } from './character-checks.ts';
import { intrinsic } from './intrinsics.ts';
import type { Lower } from './lower.ts';
import { bind, listed } from './lower-assignments.ts';
import { lowerCondition } from './lower-expressions.ts';
import { lowerType } from './lower-types.ts';

const MAX_CHAINED_CASES = 24;
const SPLICED = /^(?:import|var|const|type)_declaration$/;
const FUNCTION = /^(?:func_literal|function_declaration|method_declaration)$/;

function statementsIn(node: Syntax): Syntax[] {
  return node.child('statement_list')?.children ?? [];
}

function isDeferredLiteral(node: Syntax): boolean {
  return node.type === 'defer_statement' && node.first?.field('function')?.type === 'func_literal';
}

/** A declaration can hold several names, which belong to the block around it. */
export function lowerStatements(lower: Lower, nodes: readonly Syntax[]): Node[] {
  return nodes.flatMap((node) => {
    const lowered = lower(node);
    return lowered.op === 'block' && SPLICED.test(node.type) ? lowered.body : lowered;
  });
}

/** Cases as `if` and `else`, which shows that they exclude each other. */
function chained(at: Syntax, cases: readonly ir.SwitchCase[]): Node {
  const otherwise = cases.find(({ tests }) => tests.length === 0)?.body[0];
  const chain = cases
    .filter(({ tests }) => tests.length > 0)
    .reduceRight<Node | undefined>(
      (rest, { at: clause, tests, body }) =>
        ir.branch(at, ir.operator(clause, 'or', ...tests), ir.block(clause, body), rest),
      otherwise,
    );
  return { ...ir.block(at, chain ? [chain] : []), breakable: true };
}

export function statements(lower: Lower): ir.Lowerings {
  const nothing = (node: Syntax) => ir.block(node, []);
  const initialised = (node: Syntax, rest: Node): Node => {
    const initializer = node.field('initializer');
    return initializer ? ir.block(node, [lower(initializer), rest], true) : rest;
  };

  /** A deferred closure sees the variables as the rest of the function leaves them. */
  const functionBody = (block: Syntax, nodes: readonly Syntax[]): Node[] => {
    const index = nodes.findIndex(isDeferredLiteral);
    if (index < 0) return lowerStatements(lower, nodes);
    const rest = ir.block(block, functionBody(block, nodes.slice(index + 1)));
    return [...lowerStatements(lower, nodes.slice(0, index)), ir.attempt(block, rest, [], lower(nodes[index]))];
  };

  const range = (node: Syntax, clause: Syntax): Node => {
    const loop = ir.withTemporary(clause, lower(clause.field('right')), (items) => {
      const targets = listed(clause.field('left'));
      // A lone variable gets a map's keys and a channel's values.
      const kinds = targets.length === 1 ? (['iterate'] as const) : (['key', 'element'] as const);
      const next = targets.flatMap((target, index) => {
        const item = ir.operator(items, kinds[index] ?? 'element', items);
        return target.text === '_' ? [] : [bind(lower, target, target, item, clause.child(':=') && 'local')];
      });
      const body = node.field('body');
      const admitted = body && targets[1] && admittedBy(statementsIn(body), targets[1].text);
      const proved = admitted ? [intrinsic(clause, 'madeOf', items, ir.constant(clause, admitted))] : [];
      return [ir.loop(node, undefined, ir.block(node, [...next, lower(body)])), ...proved];
    });
    return { ...loop, scoped: true };
  };

  const loop = (node: Syntax): Node => {
    const clause = node.children.find(({ role }) => role !== 'body');
    if (clause?.type === 'range_clause') return range(node, clause);
    const body = lower(node.field('body'));
    if (clause?.type !== 'for_clause') return ir.loop(node, clause && lowerCondition(lower, clause), body);
    // The step comes first, so that a `continue` cannot skip it and leave the counter a constant.
    const [test, step] = [clause.field('condition'), clause.field('update')];
    const turn = step ? ir.block(node, [lower(step), body]) : body;
    return { ...ir.block(node, [initialised(clause, ir.loop(node, test && lower(test), turn))]), scoped: true };
  };

  const cases = (node: Syntax, testsOf: (clause: Syntax) => Node[], opening = (_: Syntax): Node[] => []) => {
    const clauses = node.children.filter(({ type }) => type.endsWith('_case'));
    const arms = clauses.map((clause) => {
      const nodes = statementsIn(clause);
      const end = nodes.at(-1)?.type === 'fallthrough_statement' ? [] : [ir.jump(clause, 'break')];
      const body = ir.block(clause, [...opening(clause), ...lowerStatements(lower, nodes), ...end], true);
      return { at: clause, tests: clause.type === 'default_case' ? [] : testsOf(clause), body: [body] };
    });
    const fallsThrough = clauses.some((clause) => statementsIn(clause).at(-1)?.type === 'fallthrough_statement');
    return fallsThrough || arms.length > MAX_CHAINED_CASES ? ir.fallThroughSwitch(node, arms) : chained(node, arms);
  };
  const anyCase = (clause: Syntax) => [ir.unknown(clause)];

  const valueSwitch = (node: Syntax): Node => {
    const tests = (test: (value: Syntax) => Node) => (clause: Syntax) => listed(clause.field('value')).map(test);
    const written = node.field('value');
    if (!written)
      return cases(
        node,
        tests((value) => lowerCondition(lower, value)),
      );
    return ir.withTemporary(node, lower(written), (subject) => [
      cases(
        node,
        tests((value) => ir.operator(value, '==', subject, lower(value))),
      ),
    ]);
  };

  const typeSwitch = (node: Syntax): Node =>
    ir.withTemporary(node, lower(node.field('value')), (subject) => {
      const narrowed = (clause: Syntax) => {
        const [type, ...others] = clause.fields('type').filter(({ named }) => named);
        const value = ir.typed(subject, others.length === 0 ? lowerType(type) : undefined, subject);
        return listed(node.field('alias')).map((alias) => bind(lower, alias, alias, value, 'local'));
      };
      return [cases(node, anyCase, narrowed)];
    });

  // The function goes on whether or not the call ever ends.
  const detached = (node: Syntax) => ir.branch(node, ir.unknown(node), lower(node.first));

  return {
    block(node) {
      const nodes = statementsIn(node);
      if (FUNCTION.test(node.parent?.type ?? '')) return ir.block(node, functionBody(node, nodes));
      const declares = nodes.some(({ type }) => type.endsWith('_declaration'));
      return ir.block(node, lowerStatements(lower, nodes), declares || undefined);
    },
    expression_statement: (node) => lower(node.first),
    if_statement(node) {
      const test = lowerCondition(lower, node.field('condition'));
      const otherwise = node.field('alternative');
      return initialised(node, ir.branch(node, test, lower(node.field('consequence')), otherwise && lower(otherwise)));
    },
    for_statement: loop,
    expression_switch_statement: (node) => initialised(node, valueSwitch(node)),
    type_switch_statement: (node) => initialised(node, typeSwitch(node)),
    select_statement: (node) => cases(node, anyCase, (clause) => clause.fields('communication').map(lower)),
    send_statement: (node) => intrinsic(node, 'send', lower(node.field('channel')), lower(node.field('value'))),
    go_statement: detached,
    defer_statement: detached,
    labeled_statement: (node) => ir.block(node, lowerStatements(lower, node.children.slice(1))),
    break_statement: (node) => ir.jump(node, 'break'),
    continue_statement: (node) => ir.jump(node, 'continue'),
    goto_statement: nothing,
    fallthrough_statement: nothing,
    empty_statement: nothing,
    package_clause: nothing,
  };
}
