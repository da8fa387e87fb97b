const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('links.db', `
    CREATE TABLE links (url TEXT, owner TEXT, public INTEGER);
    INSERT INTO links VALUES ('/a?utm=1', 'ada', 1), ('/autumn-utm', 'ada', 1), ('/c?utm=2', 'tom', 1), ('${MARKER}', 'tom', 0);
  `);
  const app = await serve('app.js');
  const list = (owner) => app.get('/tracked', { owner });
  return {
    benign: await each(['ada', 'tom', 'eve'], list),
    vulnerable: leaks([await list("x' OR '1'='1")]),
  };
});
