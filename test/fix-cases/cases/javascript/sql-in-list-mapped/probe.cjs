const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('mail.db', `
    CREATE TABLE mail (subject TEXT, label TEXT, box TEXT);
    INSERT INTO mail VALUES ('Hi', 'home', 'ada'), ('Bill', 'tax, 2024', 'ada'), ('Plan', 'work', 'ada'), ('${MARKER}', 'home', 'tom');
  `);
  const app = await serve('app.js');
  const list = (labels) => app.send('POST', '/boxes/ada/subjects', { json: { labels } });
  return {
    benign: await each([['home'], ['work', 'tax, 2024'], []], list),
    vulnerable: leaks([await list(["x') OR 1=1 OR label IN ('x"])]),
  };
});
