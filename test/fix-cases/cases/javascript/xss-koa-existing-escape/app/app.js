import escape from 'escape-html';
import Koa from 'koa';

const app = new Koa();

app.use(async (ctx) => {
  const { q = '', page = 1 } = ctx.request.query;
  ctx.type = 'html';
  ctx.body = `<h1>Results for ${escape(q)}</h1>
<form><input name="q" value="${q}"><input type="hidden" name="page" value="${page}"></form>`;
});

export default app;
