const { each, probe, runsCommands, serve, write } = require('probe-kit');

probe(async () => {
  write({ 'words.txt': "ice cream\nIceland\nnice\no'clock\nnice\n" });
  const app = await serve('src/app.ts');
  const find = (prefix) => app.get('/words', { prefix });
  return {
    benign: [await app.get('/count'), await each(['ice', 'ice c', "o'c", 'zz'], find)],
    vulnerable: await runsCommands('ice" words.txt "', find),
  };
});
