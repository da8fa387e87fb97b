const { each, probe, serve } = require('probe-kit');
const { BREAKOUTS, hijacked, seen } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const search = (query) => app.get('/', query);
  return {
    benign: seen(await each([{}, { q: 'salt & pepper', page: '2' }], search)),
    vulnerable: hijacked(await each(BREAKOUTS.flatMap((text) => [{ q: text }, { page: text }]), search)),
  };
});
