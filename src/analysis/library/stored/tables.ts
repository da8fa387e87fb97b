import { HAZARD, HTML, SQL } from '../../hazards.ts';
import { flatten, HOLE } from '../../lexers/flat.ts';
import { lexSql, type SqlToken } from '../../lexers/sql.ts';
import { mapOf } from '../../solver/containers.ts';
import { without } from '../../solver/join.ts';
import { unfold } from '../../solver/readings.ts';
import { liveHazards } from '../../solver/taint.ts';
import { UNKNOWN, type Value } from '../../solver/values.ts';
import type { LibraryCall } from '../model.ts';
import { noteStored, readStored, storedKeys } from './stores.ts';

// Which columns a statement fills with outside data, and which of them a query reads back.

const WRITES = /^\s*(?:(?:insert|replace)\s+(?:\w+\s+)?into|update)\s+([^\s(]+)/i;
/** A column that is not known, or a key, which is nearly always a number. */
const NO_TEXT = /^$|^id$|(?<!mail|login)_id$/;
const LATER_POSITIONS = ['1', '2', '3', '4'];
const READS = /\b(?:from|join)\s+([^\s,;()]+)/gi;

/** A name without its quotes, its owner or a prefix that is not known. */
function plainName(written: string): string {
  return written
    .replaceAll(HOLE, '')
    .replace(/["`[\]]/g, '')
    .replace(/^.*\./, '')
    .toLowerCase();
}

function textOf(call: LibraryCall, query: Value): string {
  return flatten(unfold(call.run, query).readings[0] ?? []).text;
}

/** The tokens that give a column its value, in `(columns) VALUES (…)` or in `SET column = …`. */
function assignments(text: string): { token: SqlToken; column: string }[] {
  const tokens = lexSql(text, 'mysql');
  const start = tokens.findIndex((token) => /^(?:values?|set)$/i.test(token.text));
  const opening = tokens.findIndex((token) => token.text === '(');
  const listed =
    opening >= 0 && opening < start ? tokens.slice(opening, start).filter(({ kind }) => kind !== 'symbol') : [];
  const isSet = /set/i.test(tokens[start]?.text ?? '');
  const found: { token: SqlToken; column: string }[] = [];
  let [depth, position, named] = [0, 0, ''];
  for (const token of start < 0 ? [] : tokens.slice(start + 1)) {
    if (depth === 0 && /^(?:where|on|returning)$/i.test(token.text)) break;
    if (token.text === '(') depth++;
    else if (token.text === ')') depth--;
    else if (token.text === ',' && depth <= Number(!isSet)) [position, named] = [depth === 0 ? 0 : position + 1, ''];
    else if (isSet && named === '') named = token.text;
    else found.push({ token, column: plainName(isSet ? named : (listed[position]?.text ?? '')) });
  }
  return found;
}

/** A table holds the text that was escaped for it, not the escapes. */
function noteColumn(call: LibraryCall, table: string, column: string, live: number): void {
  const hazards = (live & HAZARD.htmlSingleQuoted) === 0 ? live & ~SQL : live | SQL;
  if (table !== '' && !NO_TEXT.test(column)) noteStored(call.run, `table ${table}`, column, hazards);
}

/** Notes the outside data that a statement stores: in its text, or bound to its placeholders by position or name. */
export function noteWrites(call: LibraryCall, query: Value, bound?: (key: number | string) => Value | undefined): void {
  const { run } = call;
  if (!run.entry.exposed || (!query.taint && !bound)) return;
  const { readings, details } = unfold(run, query);
  for (const { text, holes } of readings.map(flatten)) {
    const table = plainName(WRITES.exec(text)?.[1] ?? '');
    let position = 0;
    for (const { token, column } of table === '' ? [] : assignments(text)) {
      const inside = holes.filter(({ offset }) => token.start <= offset && offset < token.end);
      for (const { hole } of inside) noteColumn(call, table, column, details.get(hole)?.live ?? 0);
      if (token.kind !== 'placeholder') continue;
      const value = bound?.(/^[:@$%]\(?([a-z]\w*)(?<!^%s)/i.exec(token.text)?.[1] ?? position++);
      noteColumn(call, table, column, liveHazards(value?.taint, run.state.known));
    }
  }
}

/** A row of a query's result, by position, key and property. Only columns that hold outside data are known. */
export function rowOf(call: LibraryCall, query: Value | undefined, isTuple = false): Value {
  const text = query ? textOf(call, query) : '';
  const selected = (/^\s*select\s+(?:distinct\s+)?([^]*?)\sfrom\s/i.exec(text)?.[1] ?? '').split(',').map((item) => {
    const words = item.trim().split(/\s+/);
    return { column: plainName(words[0] ?? ''), alias: words.at(-1)?.replace(/^.*\.|["`]/g, '') ?? '' };
  });
  const hasAll = selected.some(({ column }) => column === '*');
  const entries = Array.from(text.matchAll(READS), ([, name = '']) => `table ${plainName(name)}`).flatMap((table) =>
    storedKeys(call.run, table).flatMap((column) => {
      const position = selected.findIndex((item) => item.column === column);
      if (position < 0 && !hasAll) return [];
      const name = selected[position]?.alias ?? column;
      const value = readStored(call, table, column);
      const keys = [name, `$${name}`, ...(position < 0 ? [] : [String(position)])];
      // Where `*` puts a column is not known. The first is nearly always a number, and only a page shows all the rest.
      const shown = position < 0 && isTuple ? LATER_POSITIONS.map((key) => [key, without(value, ~HTML)] as const) : [];
      return [...keys.map((key) => [key, value] as const), ...shown];
    }),
  );
  return entries.length > 0 ? mapOf(entries) : UNKNOWN;
}
