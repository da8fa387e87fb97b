const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const show = (filter) => app.get('/', { filter });
  return {
    benign: seen([await app.get('/'), await show('price < 5 & "new"')]),
    vulnerable: hijacked(await each(BREAKOUTS, show)),
  };
});
