const { MARKER, each, leaks, library, probe, serve } = require('probe-kit');

probe(async () => {
  const { randomUUID } = require('node:crypto');
  Object.assign(process.env, { CURRENT_KEY: randomUUID(), PREVIOUS_KEY: randomUUID() });
  const { sign } = library('jsonwebtoken');
  const app = await serve('app.js');
  const me = (token) => app.get('/me', undefined, { 'x-token': token });
  const foreign = [sign({ sub: MARKER }, randomUUID(), { keyid: 'current' }), sign({ sub: MARKER }, null, { algorithm: 'none' })];
  return {
    benign: await me(sign({ sub: 'ada' }, process.env.PREVIOUS_KEY, { keyid: 'previous' })),
    vulnerable: leaks(await each(foreign, me)),
  };
});
