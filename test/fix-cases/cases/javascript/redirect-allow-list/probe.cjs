const { each, probe, redirectsAway, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const go = (to) => app.get('/go', { to });
  return { benign: await each(['https://maps.example/', 'opening hours'], go), vulnerable: await redirectsAway(go) };
});
