import { PGlite } from '@electric-sql/pglite';

export const pg = await PGlite.create();

export async function searchJobs(city, { q = '', limit = 10 }) {
  const { rows } = await pg.query(
    `SELECT title, pay::text FROM jobs
     WHERE open AND title ILIKE '%${q}%' AND (city = $1 OR second_city = $1)
     ORDER BY pay DESC LIMIT ${limit}`,
    [city],
  );
  return rows;
}
