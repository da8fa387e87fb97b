const { probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const total = (json) => app.send('POST', '/total', { json });
  const failure = await total({});
  return {
    benign: [await total({ lines: [{ amount: 2 }, { amount: 3 }] }), failure.status, failure.type, failure.body.includes('request failed')],
    vulnerable: failure.body.includes('app.js'),
  };
});
