const { MARKER, each, leaks, load, probe, serve } = require('probe-kit');

probe(async () => {
  const { pg } = await load('jobs.js');
  await pg.exec(`
    CREATE TABLE jobs (title text, pay int, city text, second_city text, open boolean);
    INSERT INTO jobs VALUES ('Baker', 30, 'Graz', NULL, true), ('Head baker', 40, 'Linz', 'Graz', true),
      ('Cook', 35, 'Graz', NULL, true), ('${MARKER}', 1, 'Graz', NULL, false);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/jobs/Graz', query);
  const benign = await each([{}, { q: 'BAK' }, { limit: '2' }, { q: 'baker', limit: '1' }], list);
  const counted = await list({ limit: '1 + (SELECT count(*) FROM jobs WHERE NOT open)' });
  return { benign, vulnerable: leaks([await list({ q: "x' OR title LIKE '" })]) || counted.body.includes('Cook') };
});
