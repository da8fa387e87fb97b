import type { ColumnDefinitionBuilder, Kysely } from 'kysely';
import { UserError } from '../model/user-error.ts';
import type { Tables } from './tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const project = (column: ColumnDefinitionBuilder) => column.notNull().references('projects.id').onDelete('cascade');

async function createBoard({ schema }: Kysely<Tables>): Promise<void> {
  await schema
    .createTable('projects')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', required)
    .addColumn('created_at', 'text', required)
    .addColumn('last_run_id', 'text', required)
    .execute();
  await schema
    .createTable('runs')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('project_id', 'text', project)
    .addColumn('published_at', 'text', required)
    .addColumn('plan_hash', 'text', required)
    .addColumn('record', 'text', required)
    .execute();
  await schema
    .createTable('findings')
    .addColumn('project_id', 'text', project)
    .addColumn('id', 'text', required)
    .addColumn('first_run_id', 'text', required)
    .addColumn('last_run_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('score', 'double precision', required)
    .addColumn('tier', 'text', required)
    .addColumn('severity', 'text', required)
    .addColumn('rule_id', 'text', required)
    .addColumn('fix_item_id', 'text')
    .addColumn('record', 'text', required)
    .addPrimaryKeyConstraint('findings_key', ['project_id', 'id'])
    .execute();
  await schema.createIndex('findings_board').on('findings').columns(['last_run_id', 'position']).execute();
  await schema
    .createTable('fix_items')
    .addColumn('project_id', 'text', project)
    .addColumn('id', 'text', required)
    .addColumn('group_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('status', 'text', required)
    .addColumn('touched', 'integer', required)
    .addColumn('record', 'text', required)
    .addPrimaryKeyConstraint('fix_items_key', ['project_id', 'id'])
    .execute();
}

/** A store's version is the number of these that it has had. Once released, an entry never changes. */
const MIGRATIONS = [createBoard];

/** Throws for a store that a newer Caulk wrote. It only reads. */
export async function checkVersion(db: Kysely<Tables>): Promise<number> {
  const tables = await db.introspection.getTables();
  if (!tables.some(({ name }) => name === 'migrations')) return 0;
  const version = (await db.selectFrom('migrations').select('version').execute()).length;
  if (version > MIGRATIONS.length) {
    throw new UserError('The store was written by a newer Caulk. Upgrade Caulk, or set CAULK_HOME to another folder.');
  }
  return version;
}

/** Kysely's own migrator neither locks nor uses a transaction on SQLite, so two first runs would collide. */
export async function migrate(db: Kysely<Tables>): Promise<void> {
  if ((await checkVersion(db)) === MIGRATIONS.length) return;
  await db.transaction().execute(async (transaction) => {
    const version = await checkVersion(transaction);
    await transaction.schema
      .createTable('migrations')
      .ifNotExists()
      .addColumn('version', 'integer', (column) => column.primaryKey())
      .addColumn('applied_at', 'text', required)
      .execute();
    for (const [index, migration] of MIGRATIONS.slice(version).entries()) {
      await migration(transaction);
      const applied = { version: version + index + 1, applied_at: new Date().toISOString() };
      await transaction.insertInto('migrations').values(applied).execute();
    }
  });
}
