const { MARKER, each, leaks, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  sqlite('profiles.db', `
    CREATE TABLE profiles (id INTEGER PRIMARY KEY, city TEXT, motto TEXT);
    INSERT INTO profiles VALUES (1, 'Graz', ''), (2, 'Linz', '${MARKER}');
  `);
  const app = await serve('app.js');
  const edit = (json) => app.send('PATCH', '/profiles/1', { json });
  const other = '(SELECT motto FROM profiles WHERE id = 2)';
  return {
    benign: await each([{ city: 'Bern' }, { motto: 'Why not?', city: 'Malmö' }], edit),
    vulnerable: leaks(await each([{ city: `' || ${other} || '` }, { [`motto = ${other}, city`]: 'x' }], edit)),
  };
});
