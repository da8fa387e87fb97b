const Router = require("@koa/router");
const Database = require("better-sqlite3");
const Koa = require("koa");

const db = new Database("cars.db");
const router = new Router({ prefix: "/api" });

router.get("/cars", (ctx) => {
  const { make, maxPrice } = ctx.query;
  const where = ["sold = 0"];
  if (make) where.push(`make = '${make}'`);
  if (maxPrice) where.push("price <= " + maxPrice);

  ctx.body = db.prepare(`SELECT model FROM cars WHERE ${where.join(" AND ")} ORDER BY price`).pluck().all();
});

module.exports = new Koa().use(router.routes());
