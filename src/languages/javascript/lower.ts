import type { Module, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { definitions } from './lower-definitions.ts';
import { expressions } from './lower-expressions.ts';
import { exportedNames, modules } from './lower-modules.ts';
import { lowerStatements, statements } from './lower-statements.ts';

export { faultsIn } from './faults.ts';

export type Lower = (node: Syntax | undefined) => Node;

const lower: Lower = (node) => ir.lowerBy(table, node);
const table = new Map(
  Object.entries({ ...expressions(lower), ...statements(lower), ...definitions(lower), ...modules(lower) }),
);

export function lowerModule(root: Syntax): Module {
  return {
    body: ir.block(root, lowerStatements(lower, root.children)),
    declares: root.children.flatMap(exportedNames),
  };
}
