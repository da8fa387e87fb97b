const Koa = require('koa');

const contacts = ['Ada Byron', 'Jean-Luc Adam', 'Zoë Ito'];
const app = new Koa();

app.use((ctx) => {
  const matcher = new RegExp(ctx.query.name || '', 'iu');
  ctx.body = contacts.filter((contact) => matcher.test(contact));
});

module.exports = app;
