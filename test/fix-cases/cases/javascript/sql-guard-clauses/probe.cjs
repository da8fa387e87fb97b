const { MARKER, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('sensors.db', `CREATE TABLE readings (sensor INTEGER, celsius); INSERT INTO readings VALUES (1, 20), (2, '${MARKER}')`);
  const app = await serve('app.js');
  return {
    benign: [await app.get('/sensors/1'), await app.get('/sensors/1', { unit: 'f' })],
    vulnerable: leaks([await app.get('/sensors/1%20OR%201=1'), await app.get('/sensors/1', { unit: 'celsius FROM readings --' })]),
  };
});
