const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('music.db', `
    CREATE TABLE tracks (title TEXT, genre TEXT, released INTEGER);
    INSERT INTO tracks VALUES ('Blue', 'jazz', 1), ('Red', 'folk', 1), ('${MARKER}', 'folk', 0);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/suggestions', query);
  return {
    benign: await each([{}, { skip: 'jazz' }], list),
    vulnerable: leaks([await list({ skip: "x' OR '1'='1" })]),
  };
});
