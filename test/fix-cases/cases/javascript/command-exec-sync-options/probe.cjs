const { each, probe, runsCommands, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const range = (query) => app.get('/', query);
  return {
    benign: await each([{ to: '3' }, { from: '8', to: '11' }, { to: 'many' }], range),
    vulnerable: (await runsCommands('3', (to) => range({ to }))) || (await runsCommands('1', (from) => range({ from, to: '3' }))),
  };
});
