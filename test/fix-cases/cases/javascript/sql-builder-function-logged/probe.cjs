const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('orders.db', `
    CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT, status TEXT, archived INTEGER);
    INSERT INTO orders VALUES (1, 'Desk', 'open', 0), (2, 'Lamp', 'on hold', 0), (3, '${MARKER}', 'open', 1);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/orders', query);
  return {
    benign: await each([{}, { status: 'on hold' }, { status: 'lost' }], list),
    vulnerable: leaks([await list({ status: "x' OR '1'='1" })]),
  };
});
