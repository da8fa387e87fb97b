import type { Finding } from '../model/finding.ts';
import type { RunContext } from '../model/progress.ts';
import type { Proposal } from '../model/proposal.ts';
import type { ScanResult } from '../model/scan-result.ts';
import type { Snapshot } from '../model/snapshot.ts';

export async function proposeFixes(
  _snapshot: Snapshot,
  _scan: ScanResult,
  findings: readonly Finding[],
  _context: RunContext,
): Promise<Proposal[]> {
  return findings.map(({ id, title }) => ({
    kind: 'refusal',
    findingId: id,
    code: 'no-codemod',
    reason: `There is no codemod for this weakness (${title}).`,
  }));
}
