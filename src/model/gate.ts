import { z } from 'zod';
import { findingSchema } from './finding.ts';
import { commitIdSchema } from './handoff.ts';
import { linkSchema } from './record-chain.ts';

/** Best first. */
export const GRADES = ['A', 'B', 'C', 'D', 'F'] as const;
export type Grade = (typeof GRADES)[number];

export const CHECK_NAMES = ['merge', 'syntax', 'coverage', 'fixes', 'new-findings', 'tests'] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

export const checkSchema = z.object({
  name: z.enum(CHECK_NAMES),
  status: z.enum(['passed', 'failed', 'not-run']),
  /** One sentence: what was seen, or why the check could not run. */
  detail: z.string(),
});
export type Check = z.infer<typeof checkSchema>;

/** What the gate saw where a finding used to be. */
export const rulingSchema = z.object({
  findingId: z.string(),
  status: z.enum(['confirmed', 'removed', 'partial', 'unconfirmed', 'present', 'suppressed', 'hidden']),
  reason: z.string(),
});
export type Ruling = z.infer<typeof rulingSchema>;

export const gateSchema = z.object({
  grade: z.enum(GRADES),
  bottomLine: z.string(),
  /** As they were in the base: each is confirmed fixed, or went with code that a person removed. */
  resolved: z.array(findingSchema),
  /** As they are in the head. */
  regressions: z.array(findingSchema),
  /** Disagreements with the triage plan. */
  overrides: z.array(z.object({ findingId: z.string(), reason: z.string() })),
  checks: z.array(checkSchema),
  /** One for each claim, and for each other finding that the change took away. */
  rulings: z.array(rulingSchema),
  /** Files with more syntax errors than in the base. */
  unparsable: z.array(z.string()),
  /** Changed source files that were not fully analysed. */
  unanalysed: z.array(z.string()),
  /** The commit that was graded. */
  commit: commitIdSchema.optional(),
});
export type Gate = z.infer<typeof gateSchema>;

/** The gate's word on a handoff. */
export const verdictSchema = gateSchema.extend(linkSchema.shape);
export type Verdict = z.infer<typeof verdictSchema>;

export function isFailing(grade: Grade): boolean {
  return grade === 'D' || grade === 'F';
}

export function isResolved({ status }: Ruling): boolean {
  return status === 'confirmed' || status === 'removed';
}
