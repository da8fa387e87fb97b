const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('events.db', `
    CREATE TABLE events (title TEXT, venue TEXT, day TEXT, public INTEGER);
    INSERT INTO events VALUES ('Old', 'Hall', '2023-05-01', 1), ('Fair', 'Hall', '2024-05-01', 1), ('Gig', 'Barn', '2024-06-01', 1),
      ('${MARKER}', 'Hall', '2024-07-01', 0);
  `);
  const app = await serve('src/app.ts');
  const list = (query) => app.get('/events', query);
  return {
    benign: await each([{}, { venue: 'Hall' }, { venue: '' }], list),
    vulnerable: leaks([await list({ venue: "x' OR '1'='1" })]),
  };
});
