import type { RankedFinding } from '../../model/triage-plan.ts';
import { toCsv } from '../../text/csv.ts';

const COLUMNS: Record<string, (finding: RankedFinding) => string | number | boolean | undefined> = {
  id: ({ id }) => id,
  score: ({ score }) => score,
  tier: ({ tier }) => tier,
  severity: ({ severity }) => severity,
  ruleId: ({ ruleId }) => ruleId,
  title: ({ title }) => title,
  cwes: ({ cwes }) => cwes.map((cwe) => `CWE-${cwe}`).join(' '),
  path: ({ path }) => path,
  line: ({ line }) => line,
  confidence: ({ confidence }) => confidence,
  suppressed: ({ suppressed }) => suppressed,
  message: ({ message }) => message,
};

export function findingsToCsv(findings: readonly RankedFinding[]): string {
  const cells = Object.values(COLUMNS);
  return toCsv([Object.keys(COLUMNS), ...findings.map((finding) => cells.map((cell) => cell(finding)))]);
}
