const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const patch = (text) => app.send('PATCH', '/settings', { json: JSON.parse(text) });
  const benign = await each(['{"mail": {"weekly": false}}', '{"pins": [1, 2], "editor": {"tabs": {"size": 2}}}'], patch);
  await each(['{"__proto__": {"polluted": 1}}', '{"mail": {"constructor": {"prototype": {"polluted": 1}}}}'], patch);
  return { benign, vulnerable: 'polluted' in {} };
});
