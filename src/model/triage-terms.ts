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
