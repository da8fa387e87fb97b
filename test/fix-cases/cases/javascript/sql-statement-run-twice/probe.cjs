const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('cards.db', `
    CREATE TABLE cards (code TEXT, owner TEXT, stamps INTEGER);
    INSERT INTO cards VALUES ('K0', '${MARKER}', 0), ('K1', 'Ada', 2);
  `);
  const app = await serve('app.js');
  const stamp = (code) => app.send('POST', '/stamp', { query: { code } });
  return {
    benign: await each(['K1', 'K1:3', 'K9'], stamp),
    vulnerable: leaks([await stamp("x' OR '1'='1")]),
  };
});
