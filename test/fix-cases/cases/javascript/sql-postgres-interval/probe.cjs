const { MARKER, each, leaks, load, probe, serve } = require('probe-kit');

probe(async () => {
  const { locals } = await load('app.js');
  await locals.db.exec(`
    CREATE TABLE loans (title text, due date, returned boolean);
    INSERT INTO loans VALUES ('Emma', '2024-03-03', false), ('Ulysses', '2024-03-20', false), ('${MARKER}', '2024-03-02', true);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/due', query);
  return {
    benign: await each([{}, { days: '1' }, { days: '30' }], list),
    vulnerable: leaks([await list({ days: "1 days' OR returned OR '1 days' = INTERVAL '1" })]),
  };
});
