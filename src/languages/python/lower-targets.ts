import type { Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import type { Span } from '../../model/span.ts';

const FUNCTIONS = new Set(['function_definition']);
const SEQUENCES = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list', 'expression_list']);
const WRAPPERS = new Set(['as_pattern_target', 'parenthesized_expression', 'list_splat_pattern', 'list_splat']);

const outerNames = new WeakMap<Syntax, string[]>();

/** Notes that a `global` or `nonlocal` statement's names belong to an outer scope. */
export function declareOuter(statement: Syntax): void {
  const owner = statement.enclosing(FUNCTIONS);
  if (owner) outerNames.set(owner, [...(outerNames.get(owner) ?? []), ...statement.children.map(({ text }) => text)]);
}

/** Assigns a value to a name, a member or a pattern of them. */
export function lowerBinding(lower: (node: Syntax) => Node, at: Span, target: Syntax | undefined, value: Node): Node {
  if (!target) return value;
  if (WRAPPERS.has(target.type) && target.first) return lowerBinding(lower, at, target.first, value);
  if (SEQUENCES.has(target.type)) {
    const hasRest = target.children.some(({ type }) => type.includes('splat'));
    return ir.withTemporary(target, value, (held) =>
      target.children.map((item, index) => {
        const part = hasRest ? ir.operator(item, 'element', held) : ir.field(item, held, ir.constant(item, index));
        return lowerBinding(lower, item, item, part);
      }),
    );
  }
  const place = target.type === 'as_pattern_target' ? ir.name(target, target.text) : lower(target);
  if (place.op === 'field') return ir.assign(at, place, value);
  if (place.op !== 'name') return value;
  const owner = target.enclosing(FUNCTIONS);
  const isOuter = owner !== undefined && outerNames.get(owner)?.includes(place.name) === true;
  return ir.assign(at, place, value, isOuter ? undefined : 'local');
}
