import { z } from 'zod';
import { type Finding, findingSchema, notRunSchema } from './finding.ts';
import { linkSchema } from './record-chain.ts';
import { FIX_ITEM_STATUSES, FIX_ITEM_TYPES, TIERS } from './triage-terms.ts';

/** `id` is the same for every clone and worktree. `name` is for people. */
export const projectSchema = z.object({ id: z.string(), name: z.string() });
export type Project = z.infer<typeof projectSchema>;

const factorSchema = z.object({ value: z.number().nonnegative(), reason: z.string() });
export type Factor = z.infer<typeof factorSchema>;

const rankSchema = z.object({
  score: z.number().min(0).max(100),
  risk: z.number().min(0).max(1),
  tier: z.enum(TIERS),
  tierReason: z.string(),
  factors: z.object({ real: factorSchema, likely: factorSchema, impact: factorSchema, reach: factorSchema }),
});
export type Rank = z.infer<typeof rankSchema>;

export type RankedFinding = Finding & Rank & Pick<TriagedFinding, 'verdict'>;

const decisionSchema = z.object({
  decision: z.enum(['AUTO_FIX', 'HUMAN_REVIEW']),
  /** What the fix is, or why a person is needed. */
  decisionReason: z.string(),
});
export type Decision = z.infer<typeof decisionSchema>;

export const triagedFindingSchema = findingSchema.extend({
  ...rankSchema.shape,
  ...decisionSchema.shape,
  verdict: z.enum(['real', 'false-positive']).optional(),
  /** Absent when the finding is suppressed or a false positive. */
  fixItemId: z.string().optional(),
});
export type TriagedFinding = z.infer<typeof triagedFindingSchema>;

/** One change that a person would make. It is `AUTO_FIX` when at least one of its findings is. */
export const fixItemSchema = decisionSchema.extend({
  id: z.string(),
  title: z.string(),
  type: z.enum(FIX_ITEM_TYPES),
  status: z.enum(FIX_ITEM_STATUSES),
  score: z.number().min(0).max(100),
  tier: z.enum(TIERS),
  /** Best first. Someone may have worked on an item whose findings are no longer on the board. */
  findingIds: z.array(z.string()),
  /** It was resolved, yet one of its findings was seen again. */
  stillDetected: z.boolean(),
});
export type FixItem = z.infer<typeof fixItemSchema>;

/** What the built-in scanner read, and how many source files it left out on purpose. */
const coverageSchema = z.object({
  files: z.int().nonnegative(),
  lines: z.int().nonnegative(),
  leftOut: z.array(z.object({ reason: z.string(), count: z.int().positive() })),
});
export type Coverage = z.infer<typeof coverageSchema>;

export const triagePlanSchema = linkSchema.extend({
  project: projectSchema,
  /** Best first. */
  findings: z.array(triagedFindingSchema),
  /** Best first. */
  fixItems: z.array(fixItemSchema),
  notRun: z.array(notRunSchema),
  /** Absent when the built-in scanner did not run. */
  coverage: coverageSchema.optional(),
  reports: z.array(
    z.object({
      file: z.string(),
      format: z.string(),
      records: z.int().nonnegative(),
      skipped: z.array(z.object({ reason: z.string(), count: z.int().positive() })),
    }),
  ),
});
export type TriagePlan = z.infer<typeof triagePlanSchema>;

/** A fix item with what the next run needs to know of it. */
export interface TrackedItem extends FixItem {
  /** The same for every item that was ever opened for this change. */
  groupId: string;
  /** Someone has worked on it, so a run may no longer rewrite or remove it. */
  touched: boolean;
}
