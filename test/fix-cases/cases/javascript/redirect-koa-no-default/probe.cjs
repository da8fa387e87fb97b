const { each, probe, redirectsAway, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const go = (from) => app.get('/language/pt', { from });
  return {
    benign: await each(['/', '/docs/intro?tab=2#install', '/out?to=https://example.com/'], go),
    vulnerable: await redirectsAway(go),
  };
});
