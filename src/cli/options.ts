import type { FixSelection } from '../model/fix-result.ts';
import type { Severity } from '../model/severity.ts';
import type { SCAN_FORMATS } from './formats/registry.ts';

export interface CommonOptions<Format = 'table' | 'json'> {
  format: Format;
  output?: string;
  cache: boolean;
}

export interface ScanCommandOptions extends CommonOptions<'table' | keyof typeof SCAN_FORMATS> {
  lowConfidence?: boolean;
  failOn?: Severity;
  since?: string;
}

export interface TriageCommandOptions extends CommonOptions {
  lowConfidence?: boolean;
}

export interface FixCommandOptions extends TriageCommandOptions, FixSelection {
  dryRun?: boolean;
  write?: boolean;
}

export interface GateCommandOptions extends CommonOptions {
  base: string;
  head?: string;
  require?: string[];
}

export const EXIT = { ran: 0, thresholdReached: 1, badInput: 2, failed: 3 } as const;
