import { expect, test } from 'vitest';
import { snapshotOf } from '../../../../test/sources.ts';
import { scanSnapshot } from '../../../scan/scan.ts';

const KNEX = "require('knex')(require('./settings.js')).raw('SELECT 1');";
const TYPEORM = "new (require('typeorm').DataSource)(require('./settings.js')).query('SELECT 1');";

test.each([
  [KNEX, "{ client: 'pg', connection: '' }", { dialect: 'postgres', placeholder: '?' }],
  [KNEX, "{ a: { client: 'pg', connection: '' }, b: { client: 'sqlite3', connection: '' } }", { placeholder: '?' }],
  [TYPEORM, "{ type: 'postgres', entities: [] }", { dialect: 'postgres', placeholder: '$n' }],
  [TYPEORM, '{ type: process.env.TYPE, entities: [] }', {}],
])('%s with %s', async (code, settings, expected) => {
  const { sinks } = await scanSnapshot(snapshotOf({ 'app.js': code, 'settings.js': `module.exports = ${settings};` }));
  const conventions = sinks.map(({ convention }) => ({
    dialect: convention.dialect,
    placeholder: convention.placeholder,
  }));
  expect(conventions).toEqual([expected]);
});
