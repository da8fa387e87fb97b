import type { Scanned } from '../gate/change.ts';
import { type GateInput, gateHandoff } from '../gate/gate.ts';
import type { Verdict } from '../model/gate.ts';
import { handoffSchema } from '../model/handoff.ts';
import type { RunContext } from '../model/progress.ts';
import type { Codemod, Patch } from '../model/proposal.ts';
import { seal } from '../model/record-chain.ts';
import { overlay, type Snapshot } from '../model/snapshot.ts';
import type { TriagePlan } from '../model/triage-plan.ts';
import { blame } from './fix-run-blame.ts';
import type { SelectedFix } from './fix-run-select.ts';

export interface Bench extends RunContext {
  plan: TriagePlan;
  base: Scanned;
  compose: (snapshot: Snapshot, codemods: readonly Codemod[]) => Promise<Patch>;
  rescan: GateInput['rescan'];
}

/** A change in the form in which it would be delivered. */
export interface Staged {
  head: Snapshot;
  commit?: string;
}

export type Stager<S extends Staged> = (patch: Patch, applied: readonly SelectedFix[]) => Promise<S>;

export interface Proof<S extends Staged> {
  /** Absent when no fix held. */
  passed?: { patch: Patch; staged: S; verdict: Verdict };
  /** What the applier left out. */
  left: Patch['left'];
  /** Why the gate took each fix out, by finding id. */
  rejected: Map<string, string>;
}

export function inMemory({ base }: Bench): Stager<Staged> {
  return (patch) => Promise.resolve({ head: overlay(base.snapshot, patch.files) });
}

/** Takes out the fixes that the gate objects to, until what remains passes as a whole. */
export async function proveFixes<S extends Staged>(
  selected: readonly SelectedFix[],
  bench: Bench,
  stage: Stager<S>,
): Promise<Proof<S>> {
  const rejected = new Map<string, string>();
  const gateInMemory = async (fixes: readonly SelectedFix[]) =>
    (await attempt(fixes, bench, inMemory(bench))).gated?.verdict;

  for (;;) {
    const remaining = selected.filter(({ finding }) => !rejected.has(finding.id));
    const { patch, applied, gated } = await attempt(remaining, bench, stage);
    // Codemods that change nothing between them have fixed nothing.
    const culprits = gated
      ? await blame(applied, gated.verdict, bench.base.scan.sinks, gateInMemory)
      : new Map(applied.map(({ finding }) => [finding.id, 'The fix changes nothing.']));
    if (culprits.size === 0) return { passed: gated && { patch, ...gated }, left: patch.left, rejected };
    for (const [findingId, reason] of culprits) rejected.set(findingId, reason);
  }
}

async function attempt<S extends Staged>(fixes: readonly SelectedFix[], bench: Bench, stage: Stager<S>) {
  const { plan, base, compose, rescan, signal, onProgress } = bench;
  signal?.throwIfAborted();
  onProgress?.({ type: 'phase', phase: 'fix' });
  const patch = await compose(
    base.snapshot,
    fixes.map(({ codemod }) => codemod),
  );
  const ids = new Set(patch.applied);
  const applied = fixes.filter(({ finding }) => ids.has(finding.id));
  if (patch.files.size === 0) return { patch, applied };

  const staged = await stage(patch, applied);
  onProgress?.({ type: 'phase', phase: 'gate' });
  const claims = patch.applied.map((findingId) => ({ findingId, by: 'codemod' as const }));
  const handoff = seal(handoffSchema, { commit: staged.commit, claims }, plan);
  const verdict = await gateHandoff(plan, handoff, { base, head: staged.head, rescan });
  return { patch, applied, gated: { staged, verdict } };
}
