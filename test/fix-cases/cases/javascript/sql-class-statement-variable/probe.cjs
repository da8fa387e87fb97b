const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('clinic.db', `
    CREATE TABLE visits (id INTEGER PRIMARY KEY, ward TEXT, doctor TEXT, reason TEXT);
    INSERT INTO visits VALUES (1, 'east', 'Dr. Ruiz', 'Check-up'), (2, 'east', 'Dr. Ito', 'X-ray'), (3, 'west', 'Dr. Ito', '${MARKER}');
  `);
  const app = await serve('src/app.ts');
  const list = (doctor) => app.get('/wards/east/visits', { doctor });
  return {
    benign: await each(['Dr. Ruiz', ' Dr. Ito ', 'Dr. No'], list),
    vulnerable: leaks([await list("x' OR '1'='1")]),
  };
});
