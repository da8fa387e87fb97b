const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const show = (to) => app.get('/leaving', { to });
  return {
    benign: seen(await each(['https://example.com/a%20b?x=1&y=2', '/help'], show)),
    vulnerable: hijacked(await each(BREAKOUTS, show)),
  };
});
