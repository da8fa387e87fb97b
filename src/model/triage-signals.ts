import type { WeaknessClass } from './catalogue-entry.ts';

/** What a finding rests on. */
export type Basis =
  | 'flow'
  | 'live-match'
  | 'exact-version'
  | 'provider-format'
  | 'scanner'
  | 'untested-secret'
  | 'name-only'
  | 'no-source'
  | 'guessed-version';

/** What sources, intelligence and people know of one finding beyond the finding itself. */
export interface Signals {
  /** It holds for this finding's own asset alone. */
  proof?: 'exploit' | 'attack-chain' | 'validated-credential' | 'malicious-package';
  verdict?: 'real' | 'false-positive';
  /** People's verdicts on all findings of the same detector. */
  detectorVerdicts?: { real: number; falsePositive: number };
  basis?: Basis;
  /** OpenVAS's quality of detection, from 0 to 100. */
  qod?: number;

  kev?: boolean;
  epss?: number;
  publicExploit?: boolean;
  /** For a check that the catalogue does not know. */
  class?: WeaknessClass;

  /** The impact subscore as a share of the highest that its version of CVSS allows. */
  cvssImpact?: number;
  /** From 0 to 10. */
  cvssScore?: number;
  /** The tool gave no severity, so the finding's is only a stand-in. */
  unrated?: boolean;
  sensitiveAsset?: boolean;

  attackVector?: 'network' | 'adjacent' | 'local';
  /** `never-imported` is for direct dependencies only. */
  packageUse?: 'imported' | 'never-imported' | 'development';
  behindLogin?: boolean;

  /** The image that an OS package comes with. */
  baseImage?: string;
  /** The keyed hash of a secret's value. */
  secretHash?: string;
  /** What a host or service runs. */
  product?: string;
  /** The HTTP method of a web finding. */
  method?: string;
}
