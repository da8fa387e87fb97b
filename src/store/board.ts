import { randomUUID } from 'node:crypto';
import { hashRecord } from '../model/record-chain.ts';
import {
  type Project,
  type TrackedItem,
  type TriagedFinding,
  type TriagePlan,
  triagedFindingSchema,
} from '../model/triage-plan.ts';
import { readFixItems } from './fix-items.ts';
import { checkVersion } from './migrations.ts';
import type { Store } from './store.ts';

/** Well under the number of parameters that either database takes in one statement. */
const ROWS_PER_INSERT = 500;

/**
 * Replaces a project's board and fix list in one transaction. `makePlan` runs inside it, on the items as they are at
 * that moment, so what someone did during the scan is kept.
 */
export function publish(
  store: Store,
  project: Project,
  makePlan: (earlierItems: TrackedItem[]) => { plan: TriagePlan; items: TrackedItem[] },
): Promise<TriagePlan> {
  return store.transaction().execute(async (transaction) => {
    await checkVersion(transaction);
    const runId = randomUUID();
    const now = new Date().toISOString();
    await transaction
      .insertInto('projects')
      .values({ ...project, created_at: now, last_run_id: runId })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ last_run_id: runId }))
      .execute();

    const { plan, items } = makePlan(await readFixItems(transaction, project.id));
    const record = JSON.stringify({ notRun: plan.notRun, coverage: plan.coverage, reports: plan.reports });
    await transaction
      .insertInto('runs')
      .values({ id: runId, project_id: project.id, published_at: now, plan_hash: hashRecord(plan), record })
      .execute();
    await writeFindings(transaction, project.id, runId, plan.findings);
    await writeItems(transaction, project.id, items);
    return plan;
  });
}

/** The findings of a project's last run, best first. */
export async function readBoard(store: Store, projectId: string): Promise<TriagedFinding[]> {
  const rows = await store
    .selectFrom('projects')
    .innerJoin('findings', 'findings.last_run_id', 'projects.last_run_id')
    .select('record')
    .where('projects.id', '=', projectId)
    .orderBy('position')
    .execute();
  return rows.map(({ record }) => triagedFindingSchema.parse(JSON.parse(record)));
}

/** A finding that is gone keeps its row, and with it the runs in which it was first and last seen. */
async function writeFindings(store: Store, projectId: string, runId: string, findings: readonly TriagedFinding[]) {
  const batches = inBatches(findings, (finding, position) => ({
    project_id: projectId,
    id: finding.id,
    first_run_id: runId,
    last_run_id: runId,
    position,
    score: finding.score,
    tier: finding.tier,
    severity: finding.severity,
    rule_id: finding.ruleId,
    fix_item_id: finding.fixItemId ?? null,
    record: JSON.stringify(finding),
  }));
  for (const rows of batches) {
    await store
      .insertInto('findings')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['project_id', 'id']).doUpdateSet((update) => ({
          last_run_id: runId,
          position: update.ref('excluded.position'),
          score: update.ref('excluded.score'),
          tier: update.ref('excluded.tier'),
          severity: update.ref('excluded.severity'),
          rule_id: update.ref('excluded.rule_id'),
          fix_item_id: update.ref('excluded.fix_item_id'),
          record: update.ref('excluded.record'),
        })),
      )
      .execute();
  }
}

async function writeItems(store: Store, projectId: string, items: readonly TrackedItem[]) {
  await store.deleteFrom('fix_items').where('project_id', '=', projectId).execute();
  const batches = inBatches(items, ({ groupId, touched, status, ...item }, position) => ({
    project_id: projectId,
    id: item.id,
    group_id: groupId,
    position,
    status,
    touched: touched ? (1 as const) : (0 as const),
    record: JSON.stringify(item),
  }));
  for (const rows of batches) await store.insertInto('fix_items').values(rows).execute();
}

function* inBatches<Value, Row>(values: readonly Value[], toRow: (value: Value, position: number) => Row) {
  for (let start = 0; start < values.length; start += ROWS_PER_INSERT) {
    yield values.slice(start, start + ROWS_PER_INSERT).map((value, index) => toRow(value, start + index));
  }
}
