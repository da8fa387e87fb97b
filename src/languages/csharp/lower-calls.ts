import type { Argument, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Context } from './lower.ts';
import { lowerAssignment } from './lower-expressions.ts';
import { lowerFunction } from './lower-methods.ts';
import { declaredAs, lowerType, simpleName, typeArgumentsOf } from './lower-types.ts';
import { nameOf, operandsOf, REFERENT } from './names.ts';

/** Generic methods that give an object of their type argument. */
const GIVES_TYPE_ARGUMENT =
  /^(?:Get(?:Required)?(?:Keyed)?Service|Resolve|CreateInstance|Deserialize\w*|Read(?:FromJson|As)Async|ToObject|Map|Get|Get(?:Field)?Value|Parse)$/;
/** The solver sees through tasks, so these leave their receiver as it is. */
const AWAITS = /^(?:ConfigureAwait|GetAwaiter|GetResult|AsTask|WaitAsync)$/;

export function argumentsOf(node: Syntax): Syntax[] {
  return node.child('argument_list')?.children ?? [];
}

export function valueOf(argument: Syntax | undefined): Syntax | undefined {
  return argument?.type === 'argument' ? operandsOf(argument).at(-1) : argument;
}

const isByReference = (argument: Syntax) => (argument.child('out') ?? argument.child('ref')) !== undefined;
const boxFor = (argument: Syntax) => ir.name(argument, `%${argument.start}`);

export function lowerArguments({ lower }: Context, node: Syntax): Argument[] {
  return argumentsOf(node).map((argument) => {
    const name = argument.field('name') && nameOf(argument.field('name'));
    if (!isByReference(argument)) return { name, value: lower(valueOf(argument)) };
    const value = argument.child('out') ? ir.unknown(argument) : lower(valueOf(argument));
    const box = ir.collection(argument, 'map', [{ key: REFERENT, value }]);
    return { name, value: ir.assign(argument, boxFor(argument), box, 'local') };
  });
}

/** The call, and then the assignments to its `out` and `ref` arguments. */
function withReferences(context: Context, node: Syntax, call: Node): Node {
  const references = argumentsOf(node).filter(isByReference);
  if (references.length === 0) return call;
  return ir.withTemporary(node, call, (result) => [
    ...references.map((each) => lowerAssignment(context, each, valueOf(each), ir.field(each, boxFor(each), REFERENT))),
    result,
  ]);
}

export function calls(context: Context): ir.Lowerings {
  const { lower } = context;
  const lambda = (node: Syntax) => lowerFunction(context, node);

  // A query gives what it selects, with each range variable bound to some element of its source.
  const clause = (node: Syntax): Node => {
    const operands = operandsOf(node).filter(({ role }) => role !== 'type');
    const [variable, source] = operands;
    if (!/^(?:from|join|let)_clause$/.test(node.type)) return ir.block(node, operands.slice(0, 1).map(lower));
    const value = node.type === 'let_clause' ? lower(source) : ir.operator(node, 'element', lower(source));
    return ir.declare(node, nameOf(variable), value);
  };

  return {
    invocation_expression(node) {
      const written = node.field('function');
      if (written?.text === 'nameof') {
        const named = valueOf(argumentsOf(node)[0]);
        return ir.constant(node, simpleName(named));
      }
      const callee = lower(written);
      const method = callee.op === 'field' && typeof callee.key === 'string' ? callee.key : simpleName(written);
      if (callee.op === 'field' && AWAITS.test(method)) return callee.object;
      const call = ir.call(node, callee, lowerArguments(context, node));
      const type = GIVES_TYPE_ARGUMENT.test(method) ? lowerType(typeArgumentsOf(written).at(-1)) : undefined;
      return withReferences(context, node, declaredAs(type, call));
    },
    lambda_expression: lambda,
    anonymous_method_expression: lambda,
    local_function_statement: (node) => ir.declare(node, nameOf(node.field('name')), lambda(node), 'lazy'),
    query_expression(node) {
      const selected = ir.block(node, node.children.map(clause), true);
      return ir.collection(node, 'list', [{ value: selected }, { value: ir.unknown(node), spread: true }]);
    },
  };
}
