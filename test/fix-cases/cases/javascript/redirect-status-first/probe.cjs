const { probe, redirectsAway, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('src/app.ts');
  const byForm = (target) => app.send('POST', '/basket', { form: { continue: target } });
  const byQuery = (target) => app.send('POST', '/basket', { query: { continue: target } });
  return {
    benign: [await byForm('/shop/tea?page=2'), await byQuery('/checkout'), await app.send('POST', '/basket')],
    vulnerable: (await redirectsAway(byForm)) || (await redirectsAway(byQuery)),
  };
});
