import type { RunContext } from '../model/progress.ts';
import type { Proposal } from '../model/proposal.ts';
import type { ScanOptions } from '../model/scan-options.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { Project, TriagePlan } from '../model/triage-plan.ts';

export interface TriageRequest extends RunContext {
  snapshot: Snapshot;
  project: Project;
  lowConfidence?: boolean;
  /** On unless false. */
  cache?: boolean;
}

export interface TriageRun {
  /** The first record of the chain. */
  plan: TriagePlan;
  scan: ScanResult;
  /** One for each finding that is not suppressed. */
  proposals: Proposal[];
  /** What the snapshot was scanned with, its `.caulk.yml` included. A rescan must use the same. */
  scanOptions: ScanOptions;
}

/** Scans, asks for fixes, scores, groups and publishes. */
export declare function runTriage(request: TriageRequest): Promise<TriageRun>;
