import type { FixItemStatus } from '../model/triage-terms.ts';

/**
 * Only what SQLite and PostgreSQL treat alike: text, integers and doubles. Times are ISO 8601 in UTC, and `record` is
 * JSON. What a list filters or sorts on also has a column.
 */
export interface Tables {
  migrations: { version: number; applied_at: string };
  projects: { id: string; name: string; created_at: string; last_run_id: string };
  runs: { id: string; project_id: string; published_at: string; plan_hash: string; record: string };
  findings: {
    project_id: string;
    id: string;
    first_run_id: string;
    /** A finding is on the board while this is its project's last run. */
    last_run_id: string;
    position: number;
    score: number;
    tier: string;
    severity: string;
    rule_id: string;
    fix_item_id: string | null;
    record: string;
  };
  fix_items: {
    project_id: string;
    id: string;
    group_id: string;
    position: number;
    status: FixItemStatus;
    touched: 0 | 1;
    record: string;
  };
}
