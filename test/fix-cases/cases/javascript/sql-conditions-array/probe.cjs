const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('cars.db', `
    CREATE TABLE cars (make TEXT, model TEXT, price INTEGER, sold INTEGER);
    INSERT INTO cars VALUES ('Škoda', 'Fabia', 900, 0), ('Škoda', 'Superb', 12000, 0), ('Fiat', 'Panda', 700, 0), ('Fiat', '${MARKER}', 1, 1);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/api/cars', query);
  return {
    benign: await each([{}, { make: 'Škoda' }, { maxPrice: '1000' }, { make: 'Škoda', maxPrice: '1000' }], list),
    vulnerable: leaks(await each([{ make: "x' OR '1'='1" }, { maxPrice: '0 OR 1=1' }], list)),
  };
});
