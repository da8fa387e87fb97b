import type { ScanRun } from '../../model/triage-scan.ts';
import { fromRepository } from './repository-paths.ts';

async function json(value: unknown): Promise<string> {
  return (await import('../../text/terminal.ts')).inertJson(value);
}

/** The formats in which programs read a scan. Each loads only when it is used. */
export const SCAN_FORMATS = {
  json: (run: ScanRun) => json(fromRepository(run.scan, run.prefix)),
  sarif: async (run: ScanRun) => json((await import('./sarif.ts')).toSarif(run)),
  gitlab: async (run: ScanRun) => json((await import('./gitlab.ts')).toGitlab(run)),
  csv: async (run: ScanRun) => (await import('./csv.ts')).findingsToCsv(fromRepository(run.scan.findings, run.prefix)),
};
