import type { Argument, Closure, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerAnonymousClass } from './lower-classes.ts';
import { CONSTRUCTOR, lowerFunction } from './lower-methods.ts';
import { lowerClassName, segmentsOf } from './lower-types.ts';

/** The model that decides whether `Type::method` calls a static method or one of its first argument. */
export const METHOD_REFERENCE = 'java.lang.invoke.MethodHandle.invoke';

/** The one method of the functional interfaces that libraries call back. */
const CALLBACK = /^(?:run|call|apply|accept|verify|mapRow|processRow|extractData|create\w+Statement|doIn[A-Z]\w*)$/;

export function lowerArguments({ lower }: Context, node: Syntax): Argument[] {
  return (node.field('arguments')?.children ?? []).map((each) => ({ value: lower(each) }));
}

export function calls(context: Context): ir.Lowerings {
  const { lower } = context;

  const creation = (node: Syntax): Node => {
    const type = lowerClassName(node.field('type')) ?? ir.unknown(node);
    const args = lowerArguments(context, node);
    const body = node.child('class_body');
    if (!body) return ir.call(node, type, args, true);
    const [only, ...others] = body.children;
    const isCallback = args.length === 0 && others.length === 0 && CALLBACK.test(only?.field('name')?.text ?? '');
    if (only?.type === 'method_declaration' && isCallback) {
      return { ...lowerFunction(context, only), start: node.start, end: node.end };
    }
    return ir.call(node, lowerAnonymousClass(context, body, type), args, true);
  };

  // Nearly every method reference stands for a function of one argument.
  const reference = (node: Syntax): Closure => {
    const [target, ...rest] = node.children;
    const method = node.child('new') ? undefined : (rest.at(-1)?.text ?? '');
    const given: Argument = { value: ir.name(node, '%argument') };
    const isType = target?.type.includes('type') === true || /^[A-Z].*[a-z]/.test(segmentsOf(target)?.at(-1) ?? '');
    const owner = isType ? (lowerClassName(target) ?? ir.unknown(node)) : lower(target);
    let result = ir.call(node, owner, [given], true);
    if (method && isType) {
      const args = [{ value: owner }, { value: ir.constant(node, method) }, given];
      result = ir.call(node, ir.importOf(node, METHOD_REFERENCE), args);
    } else if (method) {
      result = ir.call(node, ir.field(node, owner, method), [given]);
    }
    const { start, end } = node;
    const parameters = [{ start, end, name: '%argument' }];
    return { op: 'closure', start, end, name: '', parameters, body: ir.jump(node, 'return', result) };
  };

  return {
    method_invocation(node) {
      const object = node.field('object');
      const name = node.field('name') ?? node;
      const callee = object
        ? ir.field({ start: node.start, end: name.end }, lower(object), name.text)
        : ir.name(name, name.text);
      return ir.call(node, callee, lowerArguments(context, node));
    },
    explicit_constructor_invocation: (node) =>
      ir.call(node, ir.field(node, lower(node.field('constructor')), CONSTRUCTOR), lowerArguments(context, node)),
    object_creation_expression: creation,
    lambda_expression: (node) => lowerFunction(context, node),
    method_reference: reference,
  };
}
