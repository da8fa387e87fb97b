import { PGlite } from '@electric-sql/pglite';
import Fastify from 'fastify';

export const db = new PGlite();
export const app = Fastify();

app.get('/pets', async (request) => {
  const { kind, name = '' } = request.query;
  const result = await db.sql`SELECT name FROM pets WHERE kind = ${kind} AND name ILIKE ${`%${name}%`}`;
  return result.rows;
});
