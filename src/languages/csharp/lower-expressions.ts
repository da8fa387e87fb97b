import type { Field, Name, Node, OperatorName } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import { Syntax } from '../../analysis/syntax.ts';
import { interpolated, readLiteral } from './literals.ts';
import type { Context } from './lower.ts';
import { valueOf } from './lower-calls.ts';
import { declaredAs, lowerClassName, lowerType } from './lower-types.ts';
import { nameOf, operandsOf } from './names.ts';

const RENAMED: Record<string, OperatorName> = { '&&': 'and', '||': 'or', '??': 'coalesce', '/': '//' };
const KEPT: readonly OperatorName[] = ['==', '!=', '<', '<=', '>', '>=', '-', '*'];

function operation(at: Syntax, operator: string, operands: Node[]): Node {
  if (operator === '+') return ir.template(at, operands, true);
  return ir.operator(at, RENAMED[operator] ?? KEPT.find((each) => each === operator) ?? 'numeric', ...operands);
}

/** The operands of `a + b + c`, found without recursion because such chains can be very long. */
export function termsOf(node: Syntax): Syntax[] {
  const operator = node.field('operator')?.type;
  const terms = [node];
  for (let [head] = terms; head?.type === node.type && head.field('operator')?.type === operator; [head] = terms) {
    terms.splice(0, 1, ...head.fields('left'), ...head.fields('right'));
  }
  return terms;
}

export function lowerVariable(
  { names }: Context,
  at: Syntax,
  name: string,
  type: Syntax | undefined,
  value: Node,
): Node {
  names.declare(name, { type });
  return ir.declare(at, name, declaredAs(lowerType(type), value));
}

/** A command is given its query through this property. As a call of the setter, it is where the query goes. */
export function lowerWrite(at: Syntax, target: Name | Field, value: Node): Node {
  const setsQuery = target.op === 'field' && target.key === 'CommandText';
  return setsQuery ? ir.methodCall(at, target.object, 'CommandText=', [value]) : ir.assign(at, target, value);
}

/** Assigns to a variable, member or element, to a variable that is declared on the spot, or to a tuple of these. */
export function lowerAssignment(context: Context, at: Syntax, left: Syntax | undefined, value: Node): Node {
  if (left?.type === 'tuple_pattern' || left?.type === 'tuple_expression') {
    return ir.withTemporary(left, value, (tuple) =>
      left.children.map((part, index) => {
        const item = ir.field(part, tuple, ir.constant(part, index));
        const isNew = left.type === 'tuple_pattern' && part.type === 'identifier';
        return isNew
          ? lowerVariable(context, part, nameOf(part), undefined, item)
          : lowerAssignment(context, part, valueOf(part), item);
      }),
    );
  }
  if (left?.type === 'declaration_expression') {
    return lowerVariable(context, at, nameOf(left.field('name')), left.field('type'), value);
  }
  const target = context.lower(left);
  if (target.op !== 'name' && target.op !== 'field') return value;
  const type = target.op === 'name' ? context.names.find(target.name)?.type : undefined;
  return lowerWrite(at, target, declaredAs(lowerType(type), value));
}

export function expressions(context: Context): ir.Lowerings {
  const { lower, names } = context;
  const number = (node: Syntax) => ir.operator(node, 'numeric');
  const operand = (node: Syntax) => lower(operandsOf(node).at(-1));

  const text = (node: Syntax): Node => {
    const { parts } = readLiteral(node);
    const lowered = parts.map((part) =>
      part instanceof Syntax ? lower(interpolated(part)) : ir.constant(part, part.value),
    );
    if (parts.some((part) => part instanceof Syntax)) return ir.template(node, lowered);
    return ir.constant(node, lowered[0]?.op === 'constant' ? lowered[0].value : '');
  };

  const member = (node: Syntax, object: Syntax | undefined, identifier: Syntax | undefined): Node => {
    const name = nameOf(identifier);
    if (name === 'Result' && object?.type === 'invocation_expression') return lower(object);
    // A page's controls are declared in its markup, where only a bare name is looked for.
    const isBorrowed = object?.type === 'this' && !names.find(name) && node.role !== 'function' && node.role !== 'left';
    if (isBorrowed) return ir.name(node, name);
    const isInherited = object?.type === 'base' && node.role !== 'function';
    return ir.field(node, isInherited ? ir.name(object, 'this') : lower(object), name);
  };

  const element = (node: Syntax, object: Syntax | undefined, subscript: Syntax | undefined): Node => {
    const index = valueOf(subscript?.first);
    if (index?.type === 'range_expression') return ir.methodCall(node, lower(object), 'Slice', [number(index)]);
    return ir.field(node, lower(object), lower(index));
  };

  const unary = (node: Syntax): Node => {
    const value = operand(node);
    if (node.child('++') ?? node.child('--')) return lowerAssignment(context, node, node.first, number(node));
    if (node.child('!')) return node.type === 'prefix_unary_expression' ? ir.operator(node, 'not', value) : value;
    const isNegative = node.child('-') && value.op === 'constant' && typeof value.value === 'number';
    return isNegative ? ir.constant(node, -Number(value.value)) : ir.operator(node, 'numeric', value);
  };

  return {
    identifier: (node) => names.reference(node),
    generic_name: (node) => names.reference(node),
    predefined_type: (node) => lowerClassName(node) ?? ir.unknown(node),
    qualified_name: (node) => lowerClassName(node) ?? ir.unknown(node),
    alias_qualified_name: (node) => lowerClassName(node) ?? ir.unknown(node),
    this: (node) => ir.name(node, 'this'),
    base: (node) => ir.operator(node, 'super'),
    discard: (node) => ir.unknown(node),
    declaration_expression: (node) => lowerAssignment(context, node, node, ir.unknown(node)),
    integer_literal(node) {
      const value = Number(node.text.replace(/_|[ul]+$/gi, ''));
      return Number.isSafeInteger(value) ? ir.constant(node, value) : number(node);
    },
    real_literal: number,
    sizeof_expression: number,
    range_expression: number,
    boolean_literal: (node) => ir.constant(node, node.text === 'true'),
    null_literal: (node) => ir.constant(node, null),
    character_literal: text,
    string_literal: text,
    verbatim_string_literal: text,
    raw_string_literal: text,
    interpolated_string_expression: text,
    typeof_expression: (node) => ir.unknown(node),
    parenthesized_expression: operand,
    await_expression: operand,
    checked_expression: operand,
    ref_expression: operand,
    throw_expression: (node) => ir.jump(node, 'throw', operand(node)),
    prefix_unary_expression: unary,
    postfix_unary_expression: unary,
    member_access_expression: (node) => member(node, node.field('expression'), node.field('name')),
    element_access_expression: (node) => element(node, node.field('expression'), node.field('subscript')),
    conditional_access_expression(node) {
      const [object, binding] = [node.field('condition'), node.children.at(-1)];
      const isMember = binding?.type === 'member_binding_expression';
      return isMember ? member(node, object, binding.field('name')) : element(node, object, binding);
    },
    cast_expression: (node) => declaredAs(lowerType(node.field('type')), lower(node.field('value'))),
    as_expression: (node) => declaredAs(lowerType(node.field('right')), lower(node.field('left'))),
    is_expression: (node) => ir.block(node, [lower(node.field('left')), number(node)]),
    conditional_expression(node) {
      const part = (role: string) => lower(node.field(role));
      return ir.branch(node, part('condition'), part('consequence'), part('alternative'));
    },
    binary_expression(node) {
      const operator = node.field('operator')?.type ?? '';
      const operands = /^(?:\+|&&|\|\|)$/.test(operator) ? termsOf(node) : [node.field('left'), node.field('right')];
      return operation(node, operator, operands.map(lower));
    },
    assignment_expression(node) {
      const left = node.field('left');
      const operator = node.field('operator')?.type.slice(0, -1);
      const right = lower(node.field('right'));
      // `+=` with a function subscribes it to an event.
      const combines = operator && right.op !== 'closure';
      return lowerAssignment(context, node, left, combines ? operation(node, operator, [lower(left), right]) : right);
    },
  };
}
