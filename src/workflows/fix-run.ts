import type { Fix, FixMode, FixSelection } from '../model/fix-result.ts';
import type { TriageRequest } from './triage-run.ts';

export interface FixRequest extends FixSelection, Omit<TriageRequest, 'snapshot' | 'project'> {
  dir: string;
  mode: FixMode;
}

/** Triages, fixes, gates and delivers. */
export declare function runFix(request: FixRequest): Promise<Fix>;
