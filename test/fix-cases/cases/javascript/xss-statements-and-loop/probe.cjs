const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const preview = ({ title = 'Gala', name = 'Ada', table = 4 }) =>
    app.send('POST', '/preview', { json: { title, guests: [{ name, table }, { name: 'Tom', table: 'top' }] } });
  const hostile = BREAKOUTS.flatMap((text) => [{ title: text }, { name: text }, { table: text }, { name: [text] }]);
  return {
    benign: seen(await each([{}, { title: 'Fish & chips', name: "Zoë O'Neill" }], preview)),
    vulnerable: hijacked(await each(hostile, preview)),
  };
});
