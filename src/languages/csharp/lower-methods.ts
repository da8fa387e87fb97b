import type { Argument, Call, Closure, Node, Parameter } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerArguments } from './lower-calls.ts';
import { lowerType, simpleName } from './lower-types.ts';
import { hasModifier, initialValueOf, nameOf, operandsOf } from './names.ts';

export const CONSTRUCTOR = '<init>';
/** Entry rules find a method's visibility among its annotations. */
export const PUBLIC = 'public';

export function attributesOn(declaration: Syntax): Syntax[] {
  const lists = declaration.all.filter(({ type }) => type === 'attribute_list');
  return lists.flatMap((list) => list.children.filter(({ type }) => type === 'attribute'));
}

export function attributeName(attribute: Syntax): string {
  return simpleName(attribute.field('name')).replace(/Attribute$/, '');
}

/** An attribute as a call of its last name, which is how entry rules know it. */
export function lowerAttribute({ lower }: Context, attribute: Syntax): Call {
  const args = (attribute.child('attribute_argument_list')?.children ?? []).map((argument): Argument => {
    const [first, value = first] = argument.children;
    if (value?.type === 'assignment_expression') {
      return { name: nameOf(value.field('left')), value: lower(value.field('right')) };
    }
    return { name: value === first ? undefined : nameOf(first), value: lower(value) };
  });
  return ir.call(attribute, ir.name(attribute, attributeName(attribute)), args);
}

export function lowerAttributes(context: Context, declaration: Syntax): Node[] {
  return attributesOn(declaration).map((each) => lowerAttribute(context, each));
}

function lowerParameter(context: Context, node: Syntax): Parameter {
  const identifier = node.field('name') ?? node;
  const name = nameOf(identifier);
  const type = node.field('type');
  const isReference = hasModifier(node, 'out', 'ref');
  const initial = initialValueOf(node);
  context.names.declare(name, { type, isReference });
  return {
    start: identifier.start,
    end: identifier.end,
    name,
    type: isReference ? undefined : lowerType(type),
    fallback: isReference ? ir.collection(node, 'map', []) : initial && context.lower(initial),
    rest: node.child('params') ? 'list' : undefined,
    annotations: node.type === 'parameter' ? lowerAttributes(context, node) : undefined,
  };
}

export function lowerParameters(context: Context, node: Syntax): Parameter[] {
  const list = node.field('parameters') ?? node.child('parameter_list');
  if (list?.type === 'implicit_parameter') return [lowerParameter(context, list)];
  // The grammar leaves a `params` array's type and name in the list itself.
  const written = [
    ...(list?.all.filter(({ type }) => type === 'parameter') ?? []),
    ...(list?.field('name') ? [list] : []),
  ];
  return written.map((each) => lowerParameter(context, each));
}

/** A block, or an expression whose value is returned. */
export function lowerBody({ lower }: Context, written: Syntax | undefined): Node | undefined {
  if (!written || written.type === 'block') return written && lower(written);
  const value = lower(written.type === 'arrow_expression_clause' ? operandsOf(written)[0] : written);
  return ir.jump(value, 'return', value);
}

/** A lambda or local function, or the parts of a method that it shares with one. */
export function lowerFunction(context: Context, node: Syntax): Closure {
  return context.names.within(() => {
    const parameters = lowerParameters(context, node);
    const chained = node.child('constructor_initializer');
    const first = chained && lowerChainedCall(context, chained);
    const body = lowerBody(context, node.field('body') ?? node.child('block'));
    return {
      op: 'closure',
      start: node.start,
      end: node.end,
      name: nameOf(node.field('name')),
      parameters,
      body: first && body ? ir.block(node, [first, body]) : body,
      returns: lowerType(node.field('returns') ?? node.field('type')),
      annotations: lowerAttributes(context, node),
    };
  });
}

/** `: this(…)`, `: base(…)` or the arguments in a list of bases. */
export function lowerChainedCall(context: Context, node: Syntax): Node {
  const receiver = node.child('this') ? ir.name(node, 'this') : ir.operator(node, 'super');
  return ir.call(node, ir.field(node, receiver, CONSTRUCTOR), lowerArguments(context, node));
}

/** The body that the source generator writes for a `[GeneratedRegex]` method. */
function generatedBody(context: Context, node: Syntax): Node | undefined {
  const attribute = attributesOn(node).find((each) => attributeName(each) === 'GeneratedRegex');
  if (!attribute) return undefined;
  const callee = ir.importOf(attribute, 'System.Text.RegularExpressions.Regex');
  return ir.jump(attribute, 'return', { ...lowerAttribute(context, attribute), callee, construct: true });
}

export function lowerMethod(context: Context, node: Syntax): Closure {
  const closure = lowerFunction(context, node);
  const isStatic = hasModifier(node, 'static');
  const isConstructor = node.type === 'constructor_declaration' && !isStatic;
  const visibility = hasModifier(node, PUBLIC) ? [ir.name(node, PUBLIC)] : [];
  return {
    ...closure,
    name: isConstructor ? CONSTRUCTOR : node.type === 'method_declaration' ? closure.name : node.type,
    body: closure.body ?? generatedBody(context, node),
    receiver: isStatic ? undefined : 'this',
    kind: isStatic ? 'static' : undefined,
    annotations: [...(closure.annotations ?? []), ...visibility],
  };
}

/** The member under which a class keeps the form of an extension method that takes a receiver. */
export function extensionName(method: string): string {
  return `%extension ${method}`;
}

/** Turns `receiver.Method(…)` into `Owner.Method(receiver, …)`. */
export function lowerExtension({ start, end, name }: Closure, owner: string): Closure {
  const at = { start, end };
  const args: Argument[] = [{ value: ir.name(at, '%receiver') }, { value: ir.name(at, '%rest'), spread: 'list' }];
  return {
    ...at,
    op: 'closure',
    name: '',
    receiver: '%receiver',
    parameters: [{ ...at, name: '%rest', rest: 'list' }],
    body: ir.jump(at, 'return', ir.call(at, ir.field(at, ir.importOf(at, owner), name), args)),
  };
}
