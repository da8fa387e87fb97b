import type { LibraryCall, SinkModel } from '../../../analysis/library/model.ts';
import { receiverOf, valueAt } from '../../../analysis/library/operands.ts';
import { type SqlConvention, sqlSink } from '../../../analysis/library/sql.ts';
import { isStructured, UNKNOWN } from '../../../analysis/solver/values.ts';
import { projectOf } from '../project.ts';

export const COMMON = 'System.Data.Common.Db';

const MSSQL: SqlConvention = { dialect: 'mssql', placeholder: '@name', batches: true };
const SQLITE: SqlConvention = { dialect: 'sqlite', placeholder: '@name', batches: true };
const POSTGRES: SqlConvention = { dialect: 'postgres', placeholder: '@name', batches: true };
const MYSQL: SqlConvention = { dialect: 'mysql', placeholder: '@name', batches: true };
const ORACLE: SqlConvention = { dialect: 'oracle' };
const BY_POSITION: SqlConvention = { placeholder: '?' };
const BY_NAME: SqlConvention = { placeholder: '@name', batches: true };
const UNCERTAIN: SqlConvention = {};

/** The start of each provider's class names, and how its commands take parameters. */
export const PROVIDERS: [prefix: string, SqlConvention][] = [
  ['System.Data.SqlClient.Sql', MSSQL],
  ['Microsoft.Data.SqlClient.Sql', MSSQL],
  ['System.Data.SqlServerCe.SqlCe', MSSQL],
  ['Microsoft.Data.Sqlite.Sqlite', SQLITE],
  ['Mono.Data.Sqlite.Sqlite', SQLITE],
  ['System.Data.SQLite.SQLite', SQLITE],
  ['Npgsql.Npgsql', POSTGRES],
  ['MySql.Data.MySqlClient.MySql', MYSQL],
  ['MySqlConnector.MySql', MYSQL],
  ['Oracle.ManagedDataAccess.Client.Oracle', ORACLE],
  ['System.Data.OracleClient.Oracle', ORACLE],
  ['System.Data.OleDb.OleDb', BY_POSITION],
  ['System.Data.Odbc.Odbc', BY_POSITION],
  ['FirebirdSql.Data.FirebirdClient.Fb', BY_NAME],
  [COMMON, BY_NAME],
];

const PACKAGES: [RegExp, SqlConvention][] = [
  [/Include="[\w.]*(?:SqlClient|SqlServer)/, MSSQL],
  [/Include="[\w.]*Sqlite/i, SQLITE],
  [/Include="Npgsql/, POSTGRES],
  [/Include="[\w.]*MySql/i, MYSQL],
  [/Include="Oracle/, ORACLE],
  [/Include="System\.Data\.(?:OleDb|Odbc)/, BY_POSITION],
];

/** The provider behind a call: that of the connection which it is made on, or else those that the project refers to. */
function styleBehind(call: LibraryCall): SqlConvention {
  const receiver = receiverOf(call);
  const type = receiver.kind === 'thing' ? receiver.api?.name : undefined;
  const [, own] = PROVIDERS.find(([prefix]) => prefix !== COMMON && type === `${prefix}Connection`) ?? [];
  if (own) return own;
  const project = projectOf(call.run.program.manifests, call.run.scope.path);
  const styles = PACKAGES.flatMap(([reference, style]) => (reference.test(project) ? style : []));
  if (styles.length === 1) return styles[0] ?? BY_NAME;
  return styles.every((style) => style === MSSQL || style === SQLITE || style === MYSQL) ? BY_NAME : UNCERTAIN;
}

/** The first argument can also be a command, or another object that holds the query. */
export const takesText = (call: LibraryCall) => !isStructured(valueAt(call, 'sql', 0) ?? UNKNOWN);

/** The sinks of an API that works with any provider. */
export function byProvider(conventionFor: (style: SqlConvention) => SqlConvention): SinkModel[] {
  return [MSSQL, SQLITE, POSTGRES, MYSQL, ORACLE, BY_POSITION, BY_NAME, UNCERTAIN].map((style) => ({
    ...sqlSink(conventionFor(style), ['sql', 0]),
    when: (call) => takesText(call) && styleBehind(call) === style,
  }));
}
