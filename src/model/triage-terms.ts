/** Most urgent first. */
export const TIERS = ['Act now', 'Act soon', 'Plan', 'Track'] as const;
export type Tier = (typeof TIERS)[number];

export const FIX_ITEM_TYPES = [
  'code_fix',
  'config_change',
  'dependency_update',
  'secret_rotation',
  'infrastructure',
] as const;
export type FixItemType = (typeof FIX_ITEM_TYPES)[number];

export const FIX_ITEM_STATUSES = [
  'pending',
  'in_progress',
  'no_fix',
  'code_review',
  'pr_created',
  'resolved',
  'dismissed',
] as const;
export type FixItemStatus = (typeof FIX_ITEM_STATUSES)[number];

/** A finished item leaves its status only when a person reopens it. */
export const NEXT_STATUSES: Readonly<Record<FixItemStatus, readonly FixItemStatus[]>> = {
  pending: ['in_progress', 'dismissed', 'resolved'],
  in_progress: ['pr_created', 'code_review', 'no_fix', 'pending'],
  no_fix: ['in_progress', 'dismissed', 'resolved'],
  code_review: ['pr_created', 'resolved', 'dismissed'],
  pr_created: ['resolved', 'dismissed'],
  resolved: [],
  dismissed: [],
};

export function isFinished(status: FixItemStatus): boolean {
  return NEXT_STATUSES[status].length === 0;
}
