import { type ChangeGate, gateChange } from '../gate/gate.ts';
import { mergeBase, requireCommit, tryMerge } from '../git/history.ts';
import { requireRepository } from '../git/repository.ts';
import { treeSnapshot } from '../git/tree-snapshot.ts';
import type { CheckName } from '../model/gate.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { UserError } from '../model/user-error.ts';
import { scanSnapshot } from '../scan/scan.ts';
import { type ScanChoices, scanOptionsFor } from './scan-settings.ts';

export type { ChangeGate };

export interface GateRequest extends Omit<ScanChoices, 'lowConfidence'> {
  dir: string;
  base: string;
  /** `HEAD` unless given. */
  head?: string;
  /** Checks that fail the change when they could not run. */
  require?: readonly CheckName[];
}

/** Grades what `head` changed since it left `base`, whoever wrote it. */
export async function runGate(request: GateRequest): Promise<ChangeGate> {
  const { onProgress } = request;
  onProgress?.({ type: 'phase', phase: 'read' });
  const repository = await requireRepository(request.dir, 'The gate compares two commits.');
  const target = await requireCommit(repository, request.base);
  const commit = await requireCommit(repository, request.head ?? 'HEAD');
  const start = await mergeBase(repository, target, commit);
  const [before, head, merge] = await Promise.all([
    treeSnapshot(repository, start),
    treeSnapshot(repository, commit),
    tryMerge(repository, target, commit),
  ]);
  if (repository.prefix && before.files.length + head.files.length === 0) {
    throw new UserError(`Neither commit has a file in ${repository.folder}. Give a folder that is committed.`);
  }
  if (start === commit) {
    onProgress?.({ type: 'warning', message: `There is no committed change to grade: ${request.base} has it all.` });
  }

  // The author of a change picks the commit at which it starts, so the settings come from the tip of the base.
  const options = await scanOptionsFor(start === target ? before : await treeSnapshot(repository, target), request);
  const rescan = (snapshot: Snapshot) => scanSnapshot(snapshot, options);
  const base = { snapshot: before, scan: await rescan(before) };
  return { ...(await gateChange({ base, head, rescan, merge, required: request.require })), commit };
}
