import { setImmediate } from 'node:timers/promises';
import { storeFile } from '../config/home.ts';
import { proposeFixes } from '../fix/propose.ts';
import { folderSnapshot } from '../git/folder-snapshot.ts';
import { openRepository } from '../git/repository.ts';
import type { Proposal } from '../model/proposal.ts';
import type { ScanOptions } from '../model/scan-options.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { Project, TriagePlan } from '../model/triage-plan.ts';
import { scanSnapshot } from '../scan/scan.ts';
import { openStore } from '../store/store.ts';
import { summariseCoverage } from './coverage.ts';
import { identifyProject } from './project.ts';
import { publishTriage } from './publish-triage.ts';
import { type ScanChoices, scanOptionsFor } from './scan-settings.ts';

export interface TriageRequest extends ScanChoices {
  snapshot: Snapshot;
  project: Project;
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

/** Scans, asks for fixes, scores, groups and publishes. A run that is stopped publishes nothing. */
export async function runTriage(request: TriageRequest): Promise<TriageRun> {
  const { snapshot, project, signal, onProgress } = request;
  const scanOptions = await scanOptionsFor(snapshot, request);
  // Opened first, so that a store that cannot be used is reported before the long work.
  const store = await openStore(storeFile());
  try {
    const scan = await scanSnapshot(snapshot, scanOptions);
    const { findings, notRun } = scan;
    onProgress?.({ type: 'phase', phase: 'fix' });
    const open = findings.filter(({ suppressed }) => !suppressed);
    const proposals = await proposeFixes(snapshot, scan, open, request);

    // A Ctrl-C that came while the thread was busy is only delivered when the event loop turns.
    await setImmediate();
    signal?.throwIfAborted();
    onProgress?.({ type: 'phase', phase: 'publish' });
    const plan = await publishTriage(store, project, {
      findings,
      proposals,
      notRun,
      coverage: summariseCoverage(scan),
    });
    return { plan, scan, proposals, scanOptions };
  } finally {
    await store.destroy();
  }
}

/** Triages a folder as it is now. */
export async function triageFolder(dir: string, choices: ScanChoices): Promise<TriageRun> {
  const [snapshot, repository] = await Promise.all([folderSnapshot(dir, choices), openRepository(dir)]);
  return runTriage({ ...choices, snapshot, project: identifyProject(dir, repository) });
}
