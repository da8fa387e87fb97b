import type * as Ir from '../ir.ts';
import type { Operand } from '../library/model.ts';
import { evaluate } from './evaluate.ts';
import type { Run } from './run.ts';
import { hasRole, isScalar, isStructured, primitiveIn, type Scope, stringIn, type Value } from './values.ts';

function takes({ parameters }: Ir.Closure, count: number): boolean {
  const required = parameters.filter(({ fallback, rest }) => !fallback && !rest).length;
  return count >= required && (count <= parameters.length || parameters.some(({ rest }) => rest));
}

/** Whether a value is plainly not of a type. Text, numbers and objects are told apart, and no more. */
function clashes(type: Value, value: Value): boolean {
  if (type.kind !== 'thing' || primitiveIn(value) === null) return false;
  const isText = value.kind === 'text' || stringIn(value) !== undefined;
  const isObject = hasRole(value, 'instance') || hasRole(value, 'list') || hasRole(value, 'map');
  if (type.api?.model?.scalar) return isText || hasRole(value, 'instance');
  // Outside data that had such a type would have been given it where it was declared.
  const isPlainData = value.taint !== undefined && !isStructured(value);
  if (type.role === 'class' || type.api?.members.size) return isText || isPlainData || isScalar(value);
  return type.api !== undefined && !type.api.like && (isObject || isScalar(value));
}

function suits(run: Run, { parameters }: Ir.Closure, definition: Scope, args: readonly Operand[]): boolean {
  const { scope } = run;
  run.scope = definition;
  const clash = parameters.some(({ type, rest }, index) => {
    const given = args[index];
    return type && !rest && given && given.name === undefined && clashes(evaluate(run, type), given.value);
  });
  run.scope = scope;
  return !clash;
}

/** The overloads that a call can mean: by the number of its arguments, and then by their types. */
export function fittingOverloads<Option extends Value>(
  run: Run,
  options: readonly Option[],
  args: readonly Operand[],
): Option[] {
  const keeping = (from: readonly Option[], fits: (node: Ir.Closure, scope: Scope) => boolean) =>
    from.filter((option) => {
      const code = option.kind === 'thing' ? option.code : undefined;
      return code?.node.op !== 'closure' || fits(code.node, code.scope);
    });
  const byCount = keeping(options, (node) => takes(node, args.length));
  const byType = byCount.length > 1 ? keeping(byCount, (node, scope) => suits(run, node, scope, args)) : [];
  return byType.length > 0 ? byType : byCount;
}

/** Inherited methods that a class's own ones, of the same name, leave in force. */
export function notOverridden(inherited: readonly Value[], own: readonly Value[]): Value[] {
  const countOf = (method: Value) =>
    method.kind === 'thing' && method.code?.node.op === 'closure' ? method.code.node.parameters.length : undefined;
  const taken = new Set(own.map(countOf));
  return inherited.filter((method) => countOf(method) !== undefined && !taken.has(countOf(method)));
}
