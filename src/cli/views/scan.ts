import type { Scan } from '../../model/triage-scan.ts';
import { findingBlocks } from './findings.ts';
import { nextSteps, page, type Screen } from './screen.ts';
import { foundLines } from './summary.ts';

export interface Hints {
  /** Added to a suggested `caulk` command, so that it looks at the same folder and findings. */
  args: readonly string[];
}

export function scanView(screen: Screen, scan: Scan, { args, since }: Hints & { since?: string }): string {
  const open = scan.findings.filter(({ suppressed }) => !suppressed);
  const steps = [{ purpose: 'See what Caulk can fix', command: ['caulk', 'fix', ...args, '--dry-run'] }];
  return page([
    ...findingBlocks(
      screen,
      open.map((finding) => ({ finding })),
    ),
    [...foundLines(screen, scan, since && ` added since ${since}`), ...nextSteps(screen, open.length > 0 ? steps : [])],
  ]);
}
