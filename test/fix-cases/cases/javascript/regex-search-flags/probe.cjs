const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const find = (name) => app.get('/', { name });
  return {
    benign: await each(['ada', 'jean-luc a', 'ZOË', '', 'tom'], find),
    vulnerable: (await find('(.+)+')).body.includes('Ada'),
  };
});
