const { each, probe, runsCommands, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const factor = (numbers) => app.send('POST', '/factors', { json: { numbers } });
  return {
    benign: await each([[12], [8, 35, '91']], factor),
    vulnerable: await runsCommands('4', (number) => factor([6, number])),
  };
});
