const { each, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('league.db', `
    CREATE TABLE standings (team TEXT, points INTEGER, goals INTEGER);
    INSERT INTO standings VALUES ('Owls', 9, 2), ('Foxes', 4, 8);
  `);
  const app = await serve('app.js');
  const list = (query) => app.get('/table', query);
  const hostile = await each([{ top: '(SELECT 1)' }, { by: '(SELECT 1)' }], list);
  return {
    benign: await each([{}, { by: 'goals', top: '1' }, { reverse: '1' }], list),
    vulnerable: hostile.some(({ status }) => status === 200),
  };
});
