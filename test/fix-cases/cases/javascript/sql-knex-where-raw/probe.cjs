const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('cellar.db', `
    CREATE TABLE wines (name TEXT, listed INTEGER);
    INSERT INTO wines VALUES ('Vinho Verde', 1), ('Rosé de Loire', 1), ('Verdejo', 1), ('${MARKER}', 0);
  `);
  const app = await serve('app.js');
  const find = (search) => app.get('/wines', { search });
  return {
    benign: await each(['', 'VERDE', 'é de', 'port'], find),
    vulnerable: leaks([await find("x' or name like '")]),
  };
});
