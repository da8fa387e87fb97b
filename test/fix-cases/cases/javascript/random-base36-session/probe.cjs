const { each, followsMathRandom, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const draw = async () => JSON.parse((await app.send('POST', '/sessions')).body).sessionToken;
  const tokens = await each(Array(150), draw);
  return {
    benign: [Math.max(...tokens.map((token) => token.length)), [...new Set(tokens.join(''))].sort().join('')],
    vulnerable: await followsMathRandom(draw),
  };
});
