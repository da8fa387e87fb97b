const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const parse = (json) => app.get('/filters', { json });
  const benign = await each(['{"tags": ["a", "é"], "max": 2.5, "owner": null}', '[1, true]', '{"open":'], parse);
  await parse('globalThis.touched = true');
  return { benign, vulnerable: globalThis.touched === true };
});
