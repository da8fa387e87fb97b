const http = require('node:http');
const { each, load, probe } = require('probe-kit');

probe(async () => {
  const server = (await load('app.js')).listen(0, '127.0.0.1');
  await new Promise((resolve) => server.once('listening', resolve));
  const cookie = (code) =>
    new Promise((resolve) => {
      const route = `/currency?${new URLSearchParams({ code })}`;
      http.get({ host: '127.0.0.1', port: server.address().port, path: route }, ({ headers }) => {
        resolve(String(headers['set-cookie']).split(/;\s*/).sort());
      });
    });
  return {
    benign: await each(['EUR', 'pt-BR_2'], cookie),
    vulnerable: (await cookie('EUR; Max-Age=9')).includes('Max-Age=9'),
  };
});
