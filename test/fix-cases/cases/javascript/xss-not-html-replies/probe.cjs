const { each, probe, serve } = require('probe-kit');
const { hijacked } = require('../../../launchers/read-page.cjs');

probe(async () => {
  const app = await serve('app.js');
  const echo = (text) => each(['/json', '/object', '/text'], (route) => app.get(route, { text }));
  return { benign: await echo('1 < 2 & 3'), vulnerable: hijacked(await echo('<probe>')) };
});
