import express from 'express';
import knex from 'knex';

const db = knex({ client: 'better-sqlite3', connection: { filename: 'music.db' }, useNullAsDefault: true });
export const app = express();

app.get('/suggestions', (req, res, next) => {
  db.raw(`select title from tracks where released and genre != '${req.query.skip}' order by title`)
    .then((tracks) => res.json(tracks))
    .catch(next);
});
