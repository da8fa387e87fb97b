const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('src/app.ts');
  const show = (tags) => app.get('/tags', { tags });
  return {
    benign: seen([await app.get('/tags'), await show("tea,R & B,rock 'n' roll")]),
    vulnerable: hijacked(await each(BREAKOUTS, show)),
  };
});
