const { each, probe, runsCommands, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'logs/a.log': 'disk full\ncost $5\n', 'logs/b.log': 'disk ok\n' });
  const app = await serve('app.js');
  const find = (text) => app.get('/search', { text });
  return {
    benign: await each(['disk', 'disk full', 'cost $5', 'absent'], find),
    vulnerable: await runsCommands("disk' logs/a.log '", find),
  };
});
