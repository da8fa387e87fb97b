const { each, probe, redirectsAway, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const headers = { host: 'site.invalid' };
  const go = (returnUrl) => app.get('/consent', { returnUrl }, headers);
  const replies = await each(['http://site.invalid/articles/7?ref=mail', '/articles/8', ''], go);
  return {
    benign: replies.map(({ status, location }) => [status, location?.replace('http://site.invalid', '')]),
    vulnerable: await redirectsAway(go),
  };
});
