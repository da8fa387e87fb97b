const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const show = (size) => app.get('/button', { size });
  return {
    benign: seen(await each(['M', 'extra large', '42½'], show)),
    vulnerable: hijacked(await each(BREAKOUTS, show)),
  };
});
