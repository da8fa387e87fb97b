import type { Treated } from '../../../edits/emitter.ts';
import { refuse } from '../../../edits/refused.ts';
import type { SourceFile } from '../../../edits/source-file.ts';
import { argumentsOf, isPlainRead, scopeOf } from './syntax.ts';

/** The code of the connection that runs the query, if it means the same where the value is written. */
function connectionAt(file: SourceFile, { node, sink }: Treated): string {
  const call = file.root.covering(sink);
  const connection = call.field('object') ?? argumentsOf(call)[0];
  const isInReach =
    call.start === sink.start &&
    connection !== undefined &&
    connection.start !== sink.argument?.start &&
    isPlainRead(connection.text) &&
    scopeOf(file, connection) === scopeOf(file, node);
  const isOpenedLater = () =>
    scopeOf(file, node).findAll(
      (each) =>
        each.start > node.start &&
        each.end < sink.start &&
        (/^(?:global_declaration|include\w*|require\w*)/.test(each.type) ||
          (each.role === 'left' && each.text === connection?.text)),
    ).length > 0;
  if (!isInReach || file.path !== sink.path || isOpenedLater()) {
    refuse(
      'connection-out-of-reach',
      'The value must be escaped for the connection, which is not in reach where the query is built. Bind it by hand.',
    );
  }
  return connection.text;
}

/** Escapes text for a quoted string with the driver's own function, which knows the connection's character set. */
export function escapeForSql(file: SourceFile, value: Treated, text: string): string {
  const { api, convention } = value.sink;
  if (api.startsWith('SQLite3.')) return `${/^namespace\s/m.test(file.text) ? '\\' : ''}SQLite3::escapeString(${text})`;
  if (api.startsWith('mysqli.')) return `${connectionAt(file, value)}->real_escape_string(${text})`;
  if (api.startsWith('php.mysqli_')) return `mysqli_real_escape_string(${connectionAt(file, value)}, ${text})`;
  if (convention?.dialect !== 'mysql') return `str_replace("'", "''", ${text})`;
  if (!/\.mysql_/.test(api))
    refuse(
      'connection-out-of-reach',
      'The value must be escaped for the connection, which only the function that runs the query has. Give that function parameters.',
    );
  // Without a connection, this function opens one of its own if the program has none yet.
  const isOpenedLater = /\bmysql_p?connect\b/.test(file.text.slice(value.node.end, value.sink.start));
  if (isOpenedLater)
    refuse(
      'connection-out-of-reach',
      'The connection is opened after the query is built. Open it first and run again.',
    );
  return `mysql_real_escape_string(${text})`;
}
