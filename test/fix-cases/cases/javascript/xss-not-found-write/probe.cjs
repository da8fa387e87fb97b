const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const show = (title) => app.get(`/wiki/${encodeURIComponent(title)}`);
  return {
    benign: seen(await each(['home', 'Q & A', 'São Tomé'], show)),
    vulnerable: hijacked(await each(BREAKOUTS, show)),
  };
});
