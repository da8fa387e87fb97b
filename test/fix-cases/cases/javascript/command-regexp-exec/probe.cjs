const { each, probe, runsCommands, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const ask = (tag) => app.get('/release', { tag });
  return {
    benign: await each(['3-20240229', 'next'], ask),
    vulnerable: await runsCommands('3-20240229', ask),
  };
});
