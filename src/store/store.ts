import type { Kysely } from 'kysely';
import { UserError } from '../model/user-error.ts';
import { migrate } from './migrations.ts';
import { connectSqlite, enableWriteAheadLog } from './sqlite.ts';
import type { Tables } from './tables.ts';

export type Store = Kysely<Tables>;

/** Creates or upgrades the store as needed. The caller ends with `destroy()`. */
export async function openStore(file: string): Promise<Store> {
  let store: Store | undefined;
  try {
    store = connectSqlite(file);
    await migrate(store);
    await enableWriteAheadLog(store);
    return store;
  } catch (error) {
    await store?.destroy();
    if (error instanceof UserError || !(error instanceof Error)) throw error;
    const advice = 'Set CAULK_HOME to a folder that you can write to, or move a damaged store away.';
    throw new Error(`Cannot open the store ${file}: ${error.message}. ${advice}`, { cause: error });
  }
}
