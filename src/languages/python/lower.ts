import type { Module, Node } from '../../analysis/ir.ts';
import * as ir from '../../analysis/ir-builder.ts';
import type { Syntax } from '../../analysis/syntax.ts';
import { definitions } from './lower-definitions.ts';
import { expressions } from './lower-expressions.ts';
import { statements } from './lower-statements.ts';

export { faultsIn } from './faults.ts';

export type Lower = (node: Syntax | undefined) => Node;

const lower: Lower = (node) => ir.lowerBy(table, node);
const table = new Map(Object.entries({ ...expressions(lower), ...statements(lower), ...definitions(lower) }));

export function lowerModule(root: Syntax): Module {
  // Imports at the top level lower to several declarations, which must all belong to the file's own block.
  const body = root.children.map(lower).flatMap((node) => (node.op === 'block' ? node.body : [node]));
  return { body: ir.block(root, body) };
}
