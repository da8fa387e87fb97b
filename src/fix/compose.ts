import { applyCodemods } from '../edits/applier.ts';
import type { Codemod, Patch } from '../model/proposal.ts';
import type { Snapshot } from '../model/snapshot.ts';

export function composePatch(snapshot: Snapshot, codemods: readonly Codemod[]): Promise<Patch> {
  return applyCodemods(snapshot, codemods);
}
