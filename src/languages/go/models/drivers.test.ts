import { expect, test } from 'vitest';
import { snapshotOf } from '../../../../test/sources.ts';
import { scanSnapshot } from '../../../scan/scan.ts';

const QUERY = `package store
import ("database/sql"; "net/http")
func Find(db *sql.DB, r *http.Request) { db.Query("SELECT 1 FROM a WHERE b = " + r.FormValue("b")) }
`;

function opening(driver, ...imports) {
  const lines = imports.map((path) => `import _ "${path}"\n`).join('');
  return `package main\nimport "database/sql"\n${lines}func open(name string) { sql.Open(${driver}, "") }\n`;
}

async function placeholderWith(files) {
  const { sinks } = await scanSnapshot(snapshotOf({ 'store/find.go': QUERY, ...files }));
  const query = sinks.find(({ weakness }) => weakness === 'sql-injection');
  expect(query?.dangerous).toBe(true);
  return query?.convention?.placeholder;
}

const PQ = 'github.com/lib/pq';
const MYSQL = 'github.com/go-sql-driver/mysql';

test.each([
  ['the driver that is opened', { 'main.go': opening('"pgx"') }, '$n'],
  ['the one opened, of two imported', { 'main.go': opening('"mysql"', PQ, MYSQL) }, '?'],
  ['the only one imported', { 'main.go': opening('name', 'github.com/microsoft/go-mssqldb') }, '@name'],
  ['none when the program chooses', { 'main.go': opening('name', PQ, MYSQL) }, undefined],
  ['none from a test', { 'main_test.go': opening('"sqlite3"') }, undefined],
  ['none from another module', { 'tool/go.mod': 'module tool', 'tool/main.go': opening('"mysql"') }, undefined],
])('takes the placeholder style of %s', async (_, files, placeholder) => {
  expect(await placeholderWith(files)).toBe(placeholder);
});
