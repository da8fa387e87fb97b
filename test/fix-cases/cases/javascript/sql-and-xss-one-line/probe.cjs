const { each, probe, serve, sqlite } = require('probe-kit');
const { hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  sqlite('shelves.db', "CREATE TABLE items (shelf TEXT); INSERT INTO items VALUES ('A1'), ('Nuts & bolts'), ('Nuts & bolts')");
  const app = await serve('app.js');
  const show = (label) => app.get('/shelf', { label });
  return {
    benign: seen(await each(['A1', 'Nuts & bolts', 'Z9'], show)),
    vulnerable: hijacked([await show('<probe>')]) || (await show("x' OR '1'='1")).body.includes('3 items'),
  };
});
