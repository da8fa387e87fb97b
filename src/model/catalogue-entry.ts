import type { Severity } from './severity.ts';

/** How attackers treat a family of weaknesses. Scoring falls back on these when nothing more exact is known. */
export const WEAKNESS_CLASSES = {
  injection: { label: 'an injection or traversal flaw', prior: 0.7, impact: 0.75, impactCap: 1 },
  credential: { label: 'an exposed credential', prior: 0.6, impact: 0.75, impactCap: 1 },
  hardening: { label: 'missing hardening', prior: 0.05, impact: 0.2, impactCap: 0.45 },
  header: { label: 'a missing header', prior: 0.05, impact: 0.1, impactCap: 0.1 },
  other: { label: 'a general weakness', prior: 0.3, impact: 0.45, impactCap: 1 },
} as const;

export type WeaknessClass = keyof typeof WEAKNESS_CLASSES;

export interface Lesson {
  /** Why the weakness is dangerous. */
  danger: string;
  /** How the fix stops it. */
  fix: string;
  /** What never to write again. */
  never: string;
}

export interface Weakness {
  title: string;
  /** `code`: a flow to a sink. `config`: a setting. */
  kind: 'code' | 'config';
  /** The primary one first, then the close relatives under which other tools report it. */
  cwes: readonly [number, ...number[]];
  severity: Severity;
  class: WeaknessClass;
  /** Attack patterns that CAPEC 3.9 links to one of `cwes`. Empty where it links none that fits. */
  capec: readonly number[];
  /** ATT&CK techniques. `capec`: CAPEC 3.9 links them to the patterns above. `caulk`: our own mapping. */
  attack: { techniques: readonly string[]; mappedBy: 'capec' | 'caulk' };
  lesson: Lesson;
}
