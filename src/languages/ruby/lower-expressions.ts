import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { storeBack } from './lower-assignments.ts';
import { lowerBareName, lowerPair } from './lower-calls.ts';
import { combine } from './lower-operators.ts';
import { childrenOf, GLOBALS, implied, type Lowering, type Lowerings, self } from './lowering.ts';

const CONSTANT_PATH = /^(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*$/;
/** Their `[]` runs a query or lists files. Any other is a look-up, unless its arguments say otherwise. */
const INDEXED_BY_CALL = /^(?:Dir|Set|Hash)$|(?:^|[^a-z])(?:db|database)$/i;
const NOT_A_KEY = /^(?:range|regex|heredoc_beginning|splat_argument|pair)$/;

/** The operands of `a + b + c`, without a level of nesting for each. */
export function chainOf(node: Syntax, operator: string): Syntax[] {
  const operands: (Syntax | undefined)[] = [];
  let rest: Syntax | undefined = node;
  for (; rest?.type === 'binary' && rest.field('operator')?.text === operator; rest = rest.field('left')) {
    operands.push(rest.field('right'));
  }
  return [rest, ...operands.toReversed()].filter((operand) => operand !== undefined);
}

function lowerBinary(cx: Lowering, node: Syntax): Ir.Node {
  const operator = node.field('operator')?.text ?? '';
  if (!/^(?:\+|<<|&&|\|\|)$/.test(operator)) {
    return combine(node, operator, cx.lower(node.field('left')), cx.lower(node.field('right')));
  }
  const chain = chainOf(node, operator);
  const operands = chain.map((operand) => cx.lower(operand));
  if (operator === '+') return ir.template(node, operands, true);
  if (operator !== '<<') return ir.operator(node, operator === '&&' ? 'and' : 'or', ...operands);
  const [receiver = ir.unknown(node), ...added] = operands;
  return storeBack(cx, chain[0], ir.methodCall(node, receiver, '<<', added));
}

function lowerUnary(cx: Lowering, node: Syntax): Ir.Node {
  const operator = node.field('operator')?.text;
  if (operator === 'defined?') return ir.operator(node, 'numeric');
  const operand = cx.lower(node.field('operand'));
  if (operator === '!' || operator === 'not') return ir.operator(node, 'not', operand);
  if (operand.op === 'constant' && typeof operand.value === 'number') {
    return ir.constant(node, operator === '-' ? -operand.value : operand.value);
  }
  // A sign before a string only thaws or freezes it.
  return operator === '~' ? ir.operator(node, 'numeric', operand) : operand;
}

function lowerIndex(cx: Lowering, node: Syntax): Ir.Node {
  const [object, ...keys] = childrenOf(node);
  const [key] = keys;
  const receiver = cx.lower(object);
  const isSentence = key?.type === 'string' && /\s/.test(key.first?.text ?? '');
  const isCall = INDEXED_BY_CALL.test(object?.text.slice(-20) ?? '') || isSentence;
  if (key && keys.length === 1 && !isCall && !NOT_A_KEY.test(key.type)) return ir.field(node, receiver, cx.lower(key));
  return ir.call(
    node,
    ir.field(node, receiver, '[]'),
    keys.map((each) => lowerPair(cx, each)),
  );
}

export function lowerList(cx: Lowering, node: Syntax): Ir.Node {
  const entries = childrenOf(node).map((item): Ir.Entry => {
    if (item.type === 'splat_argument') return { value: cx.lower(item.first), spread: true };
    return { value: item.type === 'pair' ? lowerHash(cx, item, [item]) : cx.lower(item) };
  });
  return ir.collection(node, 'list', entries);
}

function lowerHash(cx: Lowering, node: Syntax, pairs = childrenOf(node)): Ir.Node {
  const entries = pairs.map((pair): Ir.Entry => {
    const { name, value, spread } = lowerPair(cx, pair);
    if (spread) return { value, spread: true };
    const computed = name === undefined && value.op === 'collection' ? value.entries[0] : undefined;
    return computed ?? { key: name, value };
  });
  return ir.collection(node, 'map', entries);
}

function lowerNumber(_: Lowering, node: Syntax): Ir.Node {
  const value = Number(node.text.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
  return Number.isFinite(value) ? ir.constant(node, value) : ir.operator(node, 'numeric');
}

function shared(node: Syntax, name: string): Ir.Node {
  return ir.field(node, ir.name(implied(node), GLOBALS), name);
}

export const EXPRESSIONS: Lowerings = {
  identifier: lowerBareName,
  self: (_, node) => ir.name(node, 'self'),
  constant: (_, node) => ir.name(node, node.text),
  scope_resolution: (_, node) => (CONSTANT_PATH.test(node.text) ? ir.name(node, node.text) : ir.unknown(node)),
  instance_variable: (_, node) => ir.field(node, self(node), node.text),
  class_variable: (cx, node) => shared(node, cx.namespace + node.text),
  global_variable(_, node) {
    if (node.text === '$!') return ir.operator(node, 'caught');
    return shared(node, /^\$[1-9&]$/.test(node.text) ? '$~' : node.text);
  },
  nil: (_, node) => ir.constant(node, null),
  true: (_, node) => ir.constant(node, true),
  false: (_, node) => ir.constant(node, false),
  integer: lowerNumber,
  float: lowerNumber,
  rational: lowerNumber,
  complex: lowerNumber,
  binary: lowerBinary,
  unary: lowerUnary,
  element_reference: lowerIndex,
  array: lowerList,
  right_assignment_list: lowerList,
  splat_argument: (cx, node) => cx.lower(node.first),
  hash: lowerHash,
  range(cx, node) {
    const ends = childrenOf(node).map((end) => ({ value: cx.lower(end), spread: true as const }));
    return ir.collection(node, 'list', ends);
  },
};
