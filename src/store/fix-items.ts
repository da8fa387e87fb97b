import { fixItemSchema, type TrackedItem } from '../model/triage-plan.ts';
import { FIX_ITEM_STATUSES, type FixItemStatus, NEXT_STATUSES } from '../model/triage-terms.ts';
import { UserError } from '../model/user-error.ts';
import type { Store } from './store.ts';

/** Best first. */
export async function readFixItems(store: Store, projectId: string): Promise<TrackedItem[]> {
  const rows = await store
    .selectFrom('fix_items')
    .selectAll()
    .where('project_id', '=', projectId)
    .orderBy('position')
    .execute();
  return rows.map((row) => ({
    ...fixItemSchema.parse({ ...JSON.parse(row.record), status: row.status }),
    groupId: row.group_id,
    touched: row.touched === 1,
  }));
}

/** Takes an item one step along its lifecycle. From then on, runs keep its text and status. */
export async function moveFixItem(store: Store, projectId: string, id: string, status: FixItemStatus): Promise<void> {
  const moved = await store
    .updateTable('fix_items')
    .set({ status, touched: 1 })
    .where('project_id', '=', projectId)
    .where('id', '=', id)
    .where(
      'status',
      'in',
      FIX_ITEM_STATUSES.filter((from) => NEXT_STATUSES[from].includes(status)),
    )
    .returning('id')
    .executeTakeFirst();
  if (!moved) throw new UserError(`There is no fix item ${id} that can become ${status}. Check its id and status.`);
}
