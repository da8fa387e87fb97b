const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('photos.db', `
    CREATE TABLE photos (id INTEGER PRIMARY KEY, caption TEXT, shared INTEGER);
    INSERT INTO photos VALUES (1, 'Pier', 1), (2, 'Dune', 1), (3, 'Gull', 1), (4, '${MARKER}', 0);
  `);
  const app = await serve('app.js');
  return {
    benign: await each(['/photos?id=2', '/photos?id=1&id=3&id=4'], (route) => app.get(route)),
    vulnerable: leaks([await app.get('/photos', { id: '0) OR (1=1' })]),
  };
});
