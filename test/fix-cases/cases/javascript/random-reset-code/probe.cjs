const { each, followsMathRandom, load, probe, serve } = require('probe-kit');

probe(async () => {
  const { resetCodes } = await load('app.js');
  const app = await serve('app.js');
  const draw = async () => {
    await app.send('POST', '/password/forgot', { json: { email: 'ada@example.com' } });
    return resetCodes.get('ada@example.com');
  };
  const codes = await each(Array(200), draw);
  const distinct = (read) => [...new Set(codes.map(read))].sort();
  return {
    benign: [distinct((code) => typeof code), distinct((code) => String(code).length), distinct((code) => String(code)[0])],
    vulnerable: await followsMathRandom(draw),
  };
});
