import type { Closure, Node, Parameter } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { intrinsic } from './intrinsics.ts';
import type { Lower } from './lower.ts';
import { listed, withValues } from './lower-assignments.ts';
import { lowerCondition } from './lower-expressions.ts';
import { lowerType, zeroValue } from './lower-types.ts';

export const FUNCTIONS = new Set(['function_declaration', 'method_declaration', 'func_literal']);

interface Declared {
  at: Syntax;
  name: Syntax | undefined;
  type: Syntax | undefined;
}

/** Each parameter or result of a list, where several may share one type. */
export function declaredIn(list: Syntax | undefined): Declared[] {
  if (!list) return [];
  if (list.type !== 'parameter_list') return [{ at: list, name: undefined, type: list }];
  return list.children.flatMap((at): Declared[] => {
    const names = at.fields('name').filter(({ named }) => named);
    return (names.length > 0 ? names : [undefined]).map((name) => ({ at, name, type: at.field('type') }));
  });
}

function parameterOf({ at, name, type }: Declared, index: number): Parameter {
  const { start, end } = name ?? at;
  const rest = at.type === 'variadic_parameter_declaration' ? 'list' : undefined;
  return { start, end, name: name?.text ?? `%${index}`, type: lowerType(type), rest };
}

/** A boolean is left as it is, with all that it proves. */
function resultType(type: Syntax | undefined): Node | undefined {
  return type?.text === 'bool' ? undefined : lowerType(type);
}

/** A function, a method or a method of an interface. */
export function lowerFunction(lower: Lower, node: Syntax): Closure {
  const results = declaredIn(node.field('result'));
  const named = results.flatMap(({ name, type }) =>
    name ? [ir.declare(name, name.text, zeroValue(name, type, lower))] : [],
  );
  const block = node.field('body');
  const isMethod = node.type.startsWith('method_');
  return {
    op: 'closure',
    start: node.start,
    end: node.end,
    name: node.field('name')?.text ?? '',
    parameters: declaredIn(node.field('parameters')).map(parameterOf),
    receiver: isMethod ? (declaredIn(node.field('receiver'))[0]?.name?.text ?? '%receiver') : undefined,
    body: block && (named.length > 0 ? ir.block(block, [...named, lower(block)]) : lower(block)),
    returns: block && results.length > 1 ? undefined : resultType(results[0]?.type),
  };
}

/** Whether a returned error is certainly not nil: a literal, a package's own error, or one that was just tested. */
function isFailure(error: Syntax): boolean {
  if (/^(?:&|[\w.]+\{|(?:\w+\.)?[Ee]rr[A-Z]\w*$)/.test(error.text)) return true;
  if (error.type === 'call_expression') return /^(?:\w+\.)?(?:[Nn]ew|Wrap|\w*Errorf)/.test(error.text);
  const branch = error.parent?.parent?.parent?.parent;
  return branch?.role === 'consequence' && branch.parent?.field('condition')?.text === `${error.text} != nil`;
}

export function functions(lower: Lower): ir.Lowerings {
  const returned = (node: Syntax): Node => {
    const results = declaredIn(node.enclosing(FUNCTIONS)?.field('result'));
    const sources = listed(node.first);
    const give = (values: Node[]): Node[] => {
      const each = values.map((value, index) => {
        const [type, source] = [results[index]?.type, sources.length === values.length ? sources[index] : undefined];
        if (type?.text === 'error' && source && isFailure(source)) return intrinsic(value, 'failure', value);
        if (type?.text === 'error' && source?.type === 'call_expression') return intrinsic(value, 'outcome', value);
        if (type?.text === 'bool' && source?.type === 'index_expression') return lowerCondition(lower, source);
        return values.length > 1 ? ir.typed(value, resultType(type), value) : value;
      });
      return [ir.jump(node, 'return', each.length > 1 ? intrinsic(node.first ?? node, 'results', ...each) : each[0])];
    };
    const body =
      sources.length > 0
        ? withValues(lower, node, sources, Math.max(results.length, sources.length), give)
        : give(results.map(({ name }) => ir.name(node, name?.text ?? '')));
    return body.length === 1 && body[0] ? body[0] : ir.block(node, body);
  };

  return {
    func_literal: (node) => lowerFunction(lower, node),
    function_declaration(node) {
      const closure = lowerFunction(lower, node);
      // A file may have many of these, and no code can name them.
      return /^(?:init|_)$/.test(closure.name) ? closure : ir.declare(node, closure.name, closure, 'lazy');
    },
    return_statement: returned,
  };
}
