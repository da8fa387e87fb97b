import type { Node, OperatorName } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { decodeInteger, decodeLiteral } from './literals.ts';
import type { Context } from './lower.ts';
import { declaredAs, lowerClassName, lowerType, qualified, segmentsOf, startsWithPackage } from './lower-types.ts';

const OPERATORS: Record<string, OperatorName> = {
  '&&': 'and',
  '||': 'or',
  '==': '==',
  '!=': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
  '-': '-',
  '*': '*',
  // Only whole numbers are kept as constants.
  '/': '//',
};

/** The operands of a chain of one operator, which the grammar nests to the left. */
export function chainOf(node: Syntax, operator: string): (Syntax | undefined)[] {
  const operands: (Syntax | undefined)[] = [];
  let left: Syntax | undefined = node;
  for (; left?.type === 'binary_expression' && left.field('operator')?.type === operator; left = left.field('left')) {
    operands.push(left.field('right'));
  }
  return [left, ...operands.toReversed()];
}

function operation(at: Syntax, operator: string, operands: Node[]): Node {
  if (operator === '+') return ir.template(at, operands, true);
  // To the solver `%` formats a string, unless it is sure of a number on the left.
  if (operator === '%' && operands[0]?.op === 'constant') return ir.operator(at, '%', ...operands);
  return ir.operator(at, OPERATORS[operator] ?? 'numeric', ...operands);
}

/** Binds the variables of a pattern: a type's to the subject, a record's to its parts. */
export function lowerPattern({ names }: Context, pattern: Syntax, subject: Node): Node {
  const isRecord = (node: Syntax) => node.type === 'record_pattern_component';
  const parts = pattern.findAll((node) => isRecord(node) || node.type === 'type_pattern');
  const bindings = parts.map((part) => {
    const value = isRecord(part) ? ir.operator(part, 'element', subject) : subject;
    const name = names.variable(part.children.at(-1)?.text ?? '');
    return ir.declare(part, name, declaredAs(lowerType(part.first), value));
  });
  return ir.block(pattern, [...bindings, ir.operator(pattern, 'numeric')]);
}

export function expressions(context: Context): ir.Lowerings {
  const { lower, names } = context;
  const number = (node: Syntax) => ir.operator(node, 'numeric');
  const text = (node: Syntax) => ir.constant(node, decodeLiteral(node.text));
  const list = (node: Syntax) => ir.list(node, node.children.map(lower));
  const integer = (node: Syntax) => {
    const value = decodeInteger(node.text);
    return Number.isSafeInteger(value) ? ir.constant(node, value) : number(node);
  };

  const assignment = (node: Syntax, left: Syntax | undefined, value: Node): Node => {
    const target = lower(left);
    if (target.op !== 'name' && target.op !== 'field') return value;
    const variable = left?.field('object')?.type === 'this' ? left.field('field') : left;
    const type = variable?.type === 'identifier' ? names.typeOf(variable.text) : undefined;
    return ir.assign(node, target, declaredAs(type, value));
  };

  const fieldAccess = (node: Syntax): Node => {
    const object = node.field('object');
    const member = node.field('field');
    if (member?.type === 'this') return ir.typed(node, lowerClassName(object), ir.unknown(node));
    const name = member?.text ?? '';
    const segments = /^[A-Z]/.test(name) ? segmentsOf(node) : undefined;
    if (segments && startsWithPackage(segments)) return qualified(node, segments);
    if (name === 'length' && object?.type !== 'this') return ir.block(node, [lower(object), number(node)]);
    return ir.field(node, object?.type === 'super' ? ir.name(object, 'this') : lower(object), names.field(name));
  };

  return {
    identifier: (node) => names.reference(node),
    this: (node) => ir.name(node, 'this'),
    super: (node) => ir.operator(node, 'super'),
    decimal_integer_literal: integer,
    hex_integer_literal: integer,
    octal_integer_literal: integer,
    binary_integer_literal: integer,
    decimal_floating_point_literal: number,
    hex_floating_point_literal: number,
    true: (node) => ir.constant(node, true),
    false: (node) => ir.constant(node, false),
    null_literal: (node) => ir.constant(node, null),
    string_literal: text,
    character_literal: text,
    class_literal: (node) => ir.field(node, lowerClassName(node.first) ?? ir.unknown(node), 'class'),
    parenthesized_expression: (node) => lower(node.first),
    field_access: fieldAccess,
    array_access: (node) => ir.field(node, lower(node.field('array')), lower(node.field('index'))),
    array_initializer: list,
    element_value_array_initializer: list,
    array_creation_expression(node) {
      // One inner array stands for all the rows.
      const rows = node.fields('dimensions').length > 1 ? [ir.list(node, [])] : [];
      return ir.list(node, node.field('value')?.children.map(lower) ?? rows);
    },
    cast_expression: (node) => declaredAs(lowerType(node.field('type')), lower(node.field('value'))),
    ternary_expression: (node) =>
      ir.branch(
        node,
        lower(node.field('condition')),
        lower(node.field('consequence')),
        lower(node.field('alternative')),
      ),
    binary_expression(node) {
      const operator = node.field('operator')?.type ?? '';
      const isChain = operator === '+' || operator === '&&' || operator === '||';
      const operands = isChain ? chainOf(node, operator) : [node.field('left'), node.field('right')];
      return operation(node, operator, operands.map(lower));
    },
    unary_expression(node) {
      const value = lower(node.field('operand'));
      if (node.child('!')) return ir.operator(node, 'not', value);
      const isNegative = node.child('-') && value.op === 'constant' && typeof value.value === 'number';
      return isNegative ? ir.constant(node, -Number(value.value)) : ir.operator(node, 'numeric', value);
    },
    update_expression: (node) => assignment(node, node.first, number(node)),
    assignment_expression(node) {
      const left = node.field('left');
      const operator = node.field('operator')?.type.slice(0, -1);
      const right = lower(node.field('right'));
      return assignment(node, left, operator ? operation(node, operator, [lower(left), right]) : right);
    },
    instanceof_expression(node) {
      const subject = lower(node.field('left'));
      const name = node.field('name');
      if (node.field('pattern')) return lowerPattern(context, node.field('pattern') ?? node, subject);
      const value = declaredAs(lowerType(node.field('right')), subject);
      return ir.block(node, [name ? ir.declare(name, names.variable(name.text), value) : subject, number(node)]);
    },
  };
}
