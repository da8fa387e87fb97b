const { each, probe, serve, sqlite } = require('probe-kit');

probe(async () => {
  const db = sqlite('seats.db', `
    CREATE TABLE seats (show TEXT, label TEXT, guest TEXT, price INTEGER);
    INSERT INTO seats VALUES ('gala', 'A1', NULL, 9), ('gala', 'A2', NULL, 9), ('gala', 'A3', 'Mayor', 9);
  `);
  const app = await serve('src/app.ts');
  const book = ([guest, seat]) => app.send('POST', '/shows/gala/bookings', { json: { guest, seat } });
  const benign = [await each([['Zoë', 'A1'], ['Tom', 'A1'], ['Tom', 'Z9']], book), db.prepare('SELECT * FROM seats').all()];
  await each([["x', price = '0", 'A2'], ['Eve', "x' OR label = 'A3"]], book);
  return { benign, vulnerable: db.prepare("SELECT * FROM seats WHERE price = 0 OR guest = 'Eve'").all().length > 0 };
});
