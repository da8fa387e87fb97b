const { each, probe, runsCommands, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const ask = (epoch) => app.get('/local-time', { epoch });
  return {
    benign: await each(['0', '1700000000', 'noon'], ask),
    vulnerable: await runsCommands('0', ask),
  };
});
