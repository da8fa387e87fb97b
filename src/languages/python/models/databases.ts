import { SQL } from '../../../analysis/hazards.ts';
import type { Models } from '../../../analysis/library/model.ts';
import { type SqlConvention, sqlSink, sqlSinkByText } from '../../../analysis/library/sql.ts';

const QUERY = [0, 'sql', 'query', 'operation', 'statement'];

/** A driver that follows the DB-API. */
export function driver(module: string, convention: SqlConvention): Models {
  const { dialect } = convention;
  return {
    [`${module}.{connect,Connect}`]: { returns: `${module}.Connection` },
    [`${module}.Connection.cursor`]: { returns: `${module}.Cursor` },
    [`${module}.{Connection,Cursor}.execute`]: {
      returns: `${module}.Cursor`,
      sinks: [sqlSink({ binding: 'list', ...convention }, QUERY)],
    },
    [`${module}.{Connection,Cursor}.{executemany,executescript}`]: { sinks: [sqlSink({ dialect }, QUERY)] },
  };
}

const SQLITE: SqlConvention = { dialect: 'sqlite', placeholder: '?' };
const MYSQL: SqlConvention = { dialect: 'mysql', placeholder: '%s', inlines: true };
const POSTGRES: SqlConvention = { dialect: 'postgres', placeholder: '%s', inlines: true };
const ALCHEMY: SqlConvention = { placeholder: ':name', binding: 'map', inlines: true };

export const databases: Models = {
  ...driver('sqlite3', SQLITE),
  ...driver('aiosqlite', SQLITE),
  ...driver('psycopg2', POSTGRES),
  ...driver('psycopg', POSTGRES),
  ...driver('pymysql', MYSQL),
  ...driver('MySQLdb', MYSQL),
  ...driver('mysql.connector', MYSQL),
  ...driver('pyodbc', { placeholder: '?' }),
  'psycopg.AsyncConnection': { like: 'psycopg.Connection' },
  'psycopg.Connection.connect': { returns: 'psycopg.Connection' },
  'psycopg2.pool.{SimpleConnectionPool,ThreadedConnectionPool}.getconn': { returns: 'psycopg2.Connection' },
  '{psycopg,psycopg2}.sql.{Identifier,Literal}': { clears: SQL },
  '{flask_mysqldb.MySQL.connection}': { type: 'MySQLdb.Connection' },

  'asyncpg.{connect,create_pool}': { returns: 'asyncpg.Connection' },
  'asyncpg.Pool': { like: 'asyncpg.Connection' },
  'asyncpg.Connection.acquire': { returns: 'asyncpg.Connection' },
  'asyncpg.Connection.{execute,fetch,fetchrow,fetchval}': {
    sinks: [sqlSink({ dialect: 'postgres', placeholder: '$n', binding: 'spread', variant: 'typed' }, QUERY)],
  },

  '{sqlalchemy,sqlalchemy.sql,sqlalchemy.sql.expression,sqlmodel,flask_sqlalchemy.SQLAlchemy}.text': {
    sinks: [sqlSink({ ...ALCHEMY, variant: 'text' }, [0, 'text'])],
  },
  '{sqlalchemy.create_engine,sqlmodel.create_engine,sqlalchemy.ext.asyncio.create_async_engine}': {
    returns: 'sqlalchemy.Connection',
  },
  'sqlalchemy.Connection.{connect,begin}': { returns: 'sqlalchemy.Connection' },
  'sqlalchemy.Connection.{execute,scalar,scalars}': { sinks: [sqlSink({ ...ALCHEMY, variant: 'needs-text' }, QUERY)] },
  'sqlalchemy.Connection.exec_driver_sql': { sinks: [sqlSink({}, QUERY)] },
  '{sqlalchemy.engine.Connection,sqlalchemy.engine.Engine,sqlalchemy.orm.Session,sqlmodel.Session,sqlalchemy.ext.asyncio.AsyncSession}':
    { like: 'sqlalchemy.Connection' },
  'sqlalchemy.orm.{sessionmaker,scoped_session}': { returns: 'sqlalchemy.orm.Session' },
  'flask_sqlalchemy.SQLAlchemy.{session,engine}': { type: 'sqlalchemy.Connection' },

  '*.{execute,executemany,executescript,raw,read_sql,read_sql_query}': { sinks: [sqlSinkByText()] },
};
