const { each, probe, serve } = require('probe-kit');

probe(async () => {
  const app = await serve('app.js');
  const put = ([locale, key]) => app.send('PUT', '/catalog', { json: { locale, key, text: 'Olá' } });
  const benign = await each([['en', 'bye'], ['pt-BR', 'menu.title']], put);
  await each([['__proto__', 'polluted'], [['__proto__'], 'polluted']], put);
  return { benign, vulnerable: 'polluted' in {} };
});
