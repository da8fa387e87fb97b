const { probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  const db = sqlite('news.db', `
    CREATE TABLE subscribers (email TEXT);
    INSERT INTO subscribers VALUES ('ada@example.com'), ('tom@example.com');
    CREATE TABLE topics AS SELECT email FROM subscribers;
  `);
  const app = await serve('app.js');
  const remove = (email) => app.send('DELETE', `/subscribers/${encodeURIComponent(email)}`);
  const left = () => db.prepare('SELECT email FROM subscribers UNION ALL SELECT email FROM topics').all();
  const benign = [await remove('ada@example.com'), left()];
  await remove("x' OR '1'='1");
  return { benign, vulnerable: left().length < 2 };
});
