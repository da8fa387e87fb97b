import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { CompiledQuery, type DatabaseConnection, Kysely, SqliteDialect, SqliteDriver, sql } from 'kysely';
import Database from 'libsql';
import type { Tables } from './tables.ts';

const LOCK_WAIT_MS = 60_000;

/** A transaction that reads before it writes would fail, not wait, when another process wrote in between. */
class WriteLockDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

export function connectSqlite(file: string): Kysely<Tables> {
  // Findings say where a system is weak, so only their owner may read them.
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = new Database(file);
  database.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma foreign_keys = on`);
  const config = { database };
  const dialect = new SqliteDialect(config);
  dialect.createDriver = () => new WriteLockDriver(config);
  return new Kysely({ dialect });
}

/** Lets readers go on while a run publishes. The setting stays with the file. */
export async function enableWriteAheadLog(db: Kysely<Tables>): Promise<void> {
  try {
    await sql`pragma journal_mode = wal`.execute(db);
  } catch (error) {
    // SQLite does not wait for this lock. The store works in either mode, and the next opening tries again.
    if (!(error instanceof Error && 'code' in error && error.code === 'SQLITE_BUSY')) throw error;
  }
}
