const fs = require('node:fs');
const { each, probe, runsCommands, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'hours.csv': 'sales,4\ndiseño,7\nsales,2\n' });
  const app = await serve('app.js');
  const build = (team) => app.send('POST', '/reports', { query: { team } });
  return {
    benign: await each(['sales', 'diseño', 'legal'], async (team) => [await build(team), fs.readFileSync('report.csv', 'utf8')]),
    vulnerable: await runsCommands('sales hours.csv', build),
  };
});
