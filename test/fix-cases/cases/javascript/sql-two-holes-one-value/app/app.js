const Router = require('@koa/router');
const Database = require('better-sqlite3');
const Koa = require('koa');

const db = new Database('index.db');
const app = new Koa();
const router = new Router();

// Größe in Bytes 📦
router.get('/packages/:scope/:name', async (ctx) => {
  const { scope, name } = ctx.params;
  ctx.body = db
    .prepare(`SELECT version FROM releases WHERE name = '@${scope}/${name}' AND version NOT LIKE '%-beta'`)
    .all();
});

app.use(router.routes());
module.exports = app;
