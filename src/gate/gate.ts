import type { Finding } from '../model/finding.ts';
import { type Gate, isResolved, type Ruling, type Verdict, verdictSchema } from '../model/gate.ts';
import { type Handoff, handoffSchema } from '../model/handoff.ts';
import { seal, verifyChain } from '../model/record-chain.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { TriagePlan } from '../model/triage-plan.ts';
import type { Scanned } from './change.ts';
import { compareScans } from './comparison.ts';
import { coverageOf } from './coverage.ts';
import { gradeChange, type Observations } from './grade.ts';
import { type Author, ruleOn } from './ruling.ts';

export interface GateInput extends Pick<Observations, 'merge' | 'required'> {
  base: Scanned;
  /** For a commit, as read back from git by its id. */
  head: Snapshot;
  /** Scans as the base was scanned, so that a change cannot choose the settings by which it is judged. */
  rescan: (snapshot: Snapshot) => Promise<ScanResult>;
}

export interface ChangeGate extends Gate {
  /** As they were in the base: each vanished or was suppressed, and is not confirmed fixed. */
  doubtful: Finding[];
}

const NO_TESTS = { ran: false, reason: "Caulk does not run a project's tests." } as const;

/** Grades a fixer's change. The handoff says only which findings to look at. */
export async function gateHandoff(plan: TriagePlan, handoff: Handoff, input: GateInput): Promise<Verdict> {
  verifyChain([plan, handoff]);
  const { claims, commit } = handoffSchema.parse(handoff);
  const claimed = new Set(claims.map(({ findingId }) => findingId));
  const gate = await judge(input, 'fixer', claimed);
  return seal(verdictSchema, { ...gate, commit, overrides: overridesOf(plan, claimed, gate.rulings) }, handoff);
}

/** Grades anyone's change. Each finding that vanished counts as a claim. */
export async function gateChange(input: GateInput): Promise<ChangeGate> {
  const gate = await judge(input, 'person', new Set());
  const inDoubt = new Set(gate.rulings.filter((ruling) => !isResolved(ruling)).map(({ findingId }) => findingId));
  return { ...gate, doubtful: input.base.scan.findings.filter(({ id }) => inDoubt.has(id)), overrides: [] };
}

async function judge(input: GateInput, author: Author, claimed: ReadonlySet<string>): Promise<Omit<Gate, 'overrides'>> {
  const { base, head, rescan, merge, required } = input;
  const comparison = await compareScans(base, { snapshot: head, scan: await rescan(head) });
  const evidence = { ...comparison, coverage: coverageOf(comparison), author };

  const isStillOpen = (id: string) => comparison.successors.get(id)?.some(({ suppressed }) => !suppressed);
  const judged = base.scan.findings.filter(({ id, suppressed }) => claimed.has(id) || !(suppressed || isStillOpen(id)));
  const rulings = judged.map((finding) => ruleOn(finding, evidence));
  const resolved = new Set(rulings.filter(isResolved).map(({ findingId }) => findingId));
  const known = new Set(judged.map(({ id }) => id));
  for (const findingId of claimed) {
    if (!known.has(findingId))
      rulings.push({ findingId, status: 'unconfirmed', reason: 'The base has no such finding.' });
  }

  const seen = {
    rulings,
    // A suppression that comes with the change does not excuse what the change adds.
    regressions: comparison.added,
    unparsable: [...evidence.coverage.unparsable],
    unanalysed: [...evidence.coverage.unanalysed],
  };
  return {
    ...gradeChange({ ...seen, tests: NO_TESTS, merge, required }),
    resolved: judged.filter(({ id }) => resolved.has(id)),
    ...seen,
  };
}

function overridesOf(plan: TriagePlan, claimed: ReadonlySet<string>, rulings: readonly Ruling[]): Gate['overrides'] {
  const decisions = new Map(plan.findings.map(({ id, decision }) => [id, decision]));
  return rulings.flatMap((ruling) => {
    const { findingId } = ruling;
    const decision = decisions.get(findingId);
    if (!decision) return { findingId, reason: 'The triage plan has no such finding.' };
    if (decision === 'AUTO_FIX') {
      return isResolved(ruling) ? [] : { findingId, reason: `Triage expected a safe fix. ${ruling.reason}` };
    }
    const how = claimed.has(findingId) ? 'the change sets out to fix it' : 'another fix bears on it';
    return { findingId, reason: `Triage left this to a person, but ${how}. ${ruling.reason}` };
  });
}
