const Router = require('@koa/router');
const Koa = require('koa');

const router = new Router();

router.get('/language/:code', (ctx) => {
  ctx.status = 303;
  ctx.redirect(ctx.query.from);
});

module.exports = new Koa().use(router.routes());
