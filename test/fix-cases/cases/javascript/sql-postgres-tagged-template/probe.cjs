const { MARKER, each, leaks, load, probe, serve } = require('probe-kit');

probe(async () => {
  const { db } = await load('app.js');
  await db.exec(`CREATE TABLE pets (name text, kind text); INSERT INTO pets VALUES ('Rex', 'dog'), ('${MARKER}', 'fox')`);
  const app = await serve('app.js');
  const list = (query) => app.get('/pets', query);
  return {
    benign: await each([{ kind: 'dog' }, { kind: 'dog', name: 'z' }], list),
    vulnerable: leaks(await each([{ kind: "x' OR '1'='1" }, { kind: 'dog', name: "x' OR name LIKE '" }], list)),
  };
});
