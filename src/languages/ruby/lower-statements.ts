import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';
import { assignLocal, assignTo } from './lower-assignments.ts';
import { childrenOf, implied, type Lowering, type Lowerings, UNEXPECTED_ERROR } from './lowering.ts';

const CLAUSE = /^(?:rescue|else|ensure)$/;
const STATEMENTS_OF = /^(?:body_statement|block_body|begin|then|else|ensure|do|parenthesized_statements)$/;

export function lowerSequence(cx: Lowering, at: Span, statements: readonly Syntax[]): Ir.Node {
  const body = statements.map((statement) => cx.lower(statement));
  return body.length === 1 && body[0] ? body[0] : ir.block(at, body);
}

function lowerRescue(cx: Lowering, node: Syntax): Ir.Node {
  const variable = node.field('variable')?.first;
  const isUnexpected = UNEXPECTED_ERROR.test(node.field('exceptions')?.text ?? 'StandardError');
  const error = (at: Span) => (isUnexpected ? ir.operator(at, 'caught') : ir.unknown(at));
  const binding = variable ? [assignTo(cx, variable, variable, error(variable))] : [];
  return ir.block(node, [...binding, lowerBody(cx, node.field('body'), node)]);
}

/** Statements, with any `rescue`, `else` and `ensure` after them. `owner` gives an absent body its place. */
export function lowerBody(cx: Lowering, node: Syntax | undefined, owner: Span): Ir.Node {
  if (!node) return ir.block(implied(owner), []);
  if (!STATEMENTS_OF.test(node.type)) return cx.lower(node);
  const children = childrenOf(node);
  const own = children.filter(({ type }) => !CLAUSE.test(type));
  if (own.length === children.length) return lowerSequence(cx, node, own);
  const [otherwise, cleanup] = ['else', 'ensure'].map((kind) => children.find(({ type }) => type === kind));
  const body = ir.block(
    node,
    [...own, ...childrenOf(otherwise)].map((statement) => cx.lower(statement)),
  );
  const handlers = children.filter(({ type }) => type === 'rescue').map((each) => lowerRescue(cx, each));
  return ir.attempt(node, body, handlers, cleanup && lowerBody(cx, cleanup, node));
}

function testOf(cx: Lowering, node: Syntax): Ir.Node {
  const test = cx.lower(node.field('condition'));
  return /^(?:unless|until)/.test(node.type) ? ir.operator(test, 'not', test) : test;
}

function lowerIf(cx: Lowering, node: Syntax): Ir.Node {
  const test = testOf(cx, node);
  const consequent = lowerBody(cx, node.field('consequence') ?? node.field('body'), node);
  const alternative = node.field('alternative');
  return ir.branch(node, test, consequent, alternative && lowerBody(cx, alternative, node));
}

function lowerWhile(cx: Lowering, node: Syntax): Ir.Node {
  return ir.loop(node, testOf(cx, node), lowerBody(cx, node.field('body'), node));
}

function whenTest(cx: Lowering, pattern: Syntax, subject: Ir.Node | undefined): Ir.Node {
  const value = cx.lower(pattern.first);
  if (!subject) return value;
  if (pattern.first?.type === 'splat_argument') return ir.operator(pattern, 'in', subject, value);
  return value.op === 'constant'
    ? ir.operator(pattern, '==', subject, value)
    : ir.methodCall(pattern, value, '===', [subject]);
}

/** Whether a pattern matches. Each variable in it gets some part of the subject. */
function patternTest(cx: Lowering, pattern: Syntax | undefined, subject: Ir.Node): Ir.Node {
  if (!pattern) return subject;
  const matches = ir.operator(implied(pattern), 'numeric');
  const bind = (name: Syntax, value: Ir.Node) =>
    ir.block(name, [assignLocal(cx, name, name, name.text, value), matches]);
  const parts = childrenOf(pattern);
  switch (pattern.type) {
    case 'identifier':
      return bind(pattern, subject);
    case 'alternative_pattern':
      return ir.operator(pattern, 'or', ...parts.map((part) => patternTest(cx, part, subject)));
    case 'keyword_pattern': {
      const [key = pattern, value] = parts;
      const member = ir.field(key, subject, ir.constant(key, key.text));
      return value ? patternTest(cx, value, member) : bind(key, member);
    }
    case 'string':
    case 'simple_symbol':
    case 'integer':
      return ir.operator(pattern, '==', subject, cx.lower(pattern));
    default: {
      const inner = /^(?:array|find)_pattern$/.test(pattern.type) ? ir.operator(pattern, 'element', subject) : subject;
      const nested = /(?<!variable_reference|expression_reference)_(?:pattern|parameter)$/.test(pattern.type)
        ? parts
        : [];
      return ir.block(pattern, [...nested.map((part) => patternTest(cx, part, inner)), matches]);
    }
  }
}

function lowerCase(cx: Lowering, node: Syntax): Ir.Node {
  const testFor = (clause: Syntax, subject: Ir.Node | undefined) => {
    if (clause.type === 'when' || !subject) {
      return ir.operator(implied(clause), 'or', ...clause.fields('pattern').map((each) => whenTest(cx, each, subject)));
    }
    const matches = patternTest(cx, clause.field('pattern'), subject);
    const guard = clause.field('guard');
    return guard ? ir.operator(guard, 'and', matches, testOf(cx, guard)) : matches;
  };
  const cascade = (subject: Ir.Node | undefined) => {
    const clauses = childrenOf(node).filter(({ type }) => type === 'when' || type === 'in_clause');
    const arms = clauses.map((clause) =>
      ir.branch(clause, testFor(clause, subject), lowerBody(cx, clause.field('body'), clause)),
    );
    const otherwise = lowerBody(
      cx,
      childrenOf(node).find(({ type }) => type === 'else'),
      node,
    );
    return arms.reduceRight<Ir.Node>((alternative, arm) => ({ ...arm, end: node.end, alternative }), otherwise);
  };
  const value = node.field('value');
  return value ? ir.withTemporary(node, cx.lower(value), (held) => [cascade(held)]) : cascade(undefined);
}

function jumping(kind: Ir.Jump['kind']) {
  return (cx: Lowering, node: Syntax): Ir.Node => {
    const list = node.child('argument_list');
    const [only, ...others] = childrenOf(list);
    const isSingle = only && others.length === 0 && only.type !== 'pair';
    return ir.jump(node, kind, list && cx.lower(isSingle ? only : list));
  };
}

const body = (cx: Lowering, node: Syntax) => lowerBody(cx, node, node);
const nothing = (_: Lowering, node: Syntax) => ir.block(node, []);
const matching = (cx: Lowering, node: Syntax) =>
  ir.withTemporary(node, cx.lower(node.field('value')), (held) => [patternTest(cx, node.field('pattern'), held)]);

export const STATEMENTS: Lowerings = {
  begin: body,
  parenthesized_statements: body,
  begin_block: (cx, node) => lowerSequence(cx, node, childrenOf(node)),
  end_block: (cx, node) => lowerSequence(cx, node, childrenOf(node)),
  if: lowerIf,
  elsif: lowerIf,
  unless: lowerIf,
  if_modifier: lowerIf,
  unless_modifier: lowerIf,
  conditional: lowerIf,
  while: lowerWhile,
  until: lowerWhile,
  while_modifier: lowerWhile,
  until_modifier: lowerWhile,
  for(cx, node) {
    const items = cx.lower(node.field('value')?.first);
    const binding = assignTo(cx, items, node.field('pattern'), ir.operator(items, 'element', items));
    return ir.loop(node, undefined, ir.block(node, [binding, lowerBody(cx, node.field('body'), node)]));
  },
  case: lowerCase,
  case_match: lowerCase,
  match_pattern: matching,
  test_pattern: matching,
  rescue_modifier: (cx, node) => ir.attempt(node, cx.lower(node.field('body')), [cx.lower(node.field('handler'))]),
  return: jumping('return'),
  break: jumping('break'),
  next: jumping('continue'),
  redo: nothing,
  retry: nothing,
  alias: nothing,
  undef: nothing,
  uninterpreted: nothing,
};
