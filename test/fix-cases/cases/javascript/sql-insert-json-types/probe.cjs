const { MARKER, each, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  const db = sqlite('tasks.db', `
    CREATE TABLE tasks (id INTEGER PRIMARY KEY, title TEXT, postcode TEXT, urgent INTEGER);
    CREATE TABLE notes AS SELECT '${MARKER}' AS body;
  `);
  const app = await serve('app.js');
  const add = (json) => app.send('POST', '/tasks', { json });
  const stored = () => db.prepare('SELECT * FROM tasks').all();
  const benign = [await each([{ title: 'Paint', postcode: 4100, urgent: true }, { title: 'Sweep', postcode: 'N1 9GU' }], add), stored()];
  const note = '(SELECT body FROM notes)';
  await each([{ title: `' || ${note} || '` }, { postcode: `' || ${note} || '` }, { urgent: note }], (fields) =>
    add({ title: 'a', postcode: 'b', ...fields }),
  );
  return { benign, vulnerable: JSON.stringify(stored()).includes(MARKER) };
});
