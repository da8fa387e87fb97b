const { each, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  const db = sqlite('pages.db', `
    CREATE TABLE pages (id INTEGER PRIMARY KEY, views INTEGER, client TEXT);
    INSERT INTO pages VALUES (1, 0, NULL), (2, 0, NULL), (3, 0, NULL);
  `);
  const app = await serve('app.js');
  const view = ([id, headers]) => app.send('POST', `/pages/${encodeURIComponent(id)}/views`, { headers });
  const benign = [await each([['1'], ['2', { 'x-client': 'Reader/2.0 (x; y)' }], ['9']], view), db.prepare('SELECT * FROM pages').all()];
  await each([['1 OR 1=1'], ['1', { 'x-client': "x' --" }]], view);
  return { benign, vulnerable: db.prepare('SELECT views FROM pages WHERE id = 3').get().views > 0 };
});
