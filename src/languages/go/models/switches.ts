import { walk } from '../../../analysis/ir-walk.ts';
import type { LibraryCall } from '../../../analysis/library/model.ts';

/** Whether a call is under no condition of its function. A mode that is set under one is the operator's choice. */
export function isUnconditional({ run, at }: LibraryCall): boolean {
  let always = true;
  walk(run.frame.node, (node, ancestors) => {
    if (node === at) always &&= !ancestors.some(({ op }) => op === 'branch');
  });
  return always;
}
