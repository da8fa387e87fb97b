const { probe, serve } = require('probe-kit');
const { hijacked } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const ask = async (name) => [await app.get(`/hello/${encodeURIComponent(name)}`), await app.get('/signature', { name })];
  return { benign: await ask('Ada & Tom'), vulnerable: hijacked(await ask('<probe>')) };
});
