const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('trails.db', `
    CREATE TABLE trails (name TEXT, region TEXT, km REAL, open INTEGER);
    INSERT INTO trails VALUES ('Loop', 'Tyrol', 2.5, 1), ('Ridge', 'Tyrol', 14, 1), ('Shore', 'Istria', 6, 1), ('${MARKER}', 'Tyrol', 5, 0);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/trails', { region: 'Tyrol', ...query });
  return {
    benign: await each([{}, { from: '2.6' }, { to: '2.5' }, { region: 'Istria', from: '1', to: '9' }], list),
    vulnerable: leaks(await each([{ region: "x' OR '1'='1" }, { from: '0 AND 0 OR km BETWEEN 0' }, { to: '0 OR 1=1' }], list)),
  };
});
