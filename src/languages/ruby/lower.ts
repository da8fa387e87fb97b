import type * as Ir from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { ASSIGNMENTS } from './lower-assignments.ts';
import { CALLS } from './lower-calls.ts';
import { DEFINITIONS, lowerTopLevelMethods } from './lower-definitions.ts';
import { EXPRESSIONS, lowerList } from './lower-expressions.ts';
import { STATEMENTS } from './lower-statements.ts';
import { STRINGS } from './lower-strings.ts';
import { childrenOf, type Lowering } from './lowering.ts';

const LOWERINGS = new Map(
  Object.entries({
    ...STRINGS,
    ...EXPRESSIONS,
    ...CALLS,
    ...ASSIGNMENTS,
    ...STATEMENTS,
    ...DEFINITIONS,
    argument_list: lowerList,
  }),
);

export function lowerModule(root: Syntax): Ir.Module {
  const cx: Lowering = {
    lower(node) {
      if (!node) return ir.unknown({ start: 0, end: 0 });
      const lower = LOWERINGS.get(node.type);
      if (lower) return lower(cx, node);
      const operands = childrenOf(node).map((child) => cx.lower(child));
      return ir.unknown(node, operands, node.type);
    },
    locals: { names: new Set() },
    namespace: '',
    method: undefined,
    hoisted: new Set(),
    declares: new Set(),
  };
  const methods = lowerTopLevelMethods(cx, root);
  const statements = childrenOf(root).map((statement) => cx.lower(statement));
  return { body: ir.block(root, [...methods, ...statements]), declares: [...cx.declares] };
}
