import Router from '@koa/router';
import Database from 'better-sqlite3';
import Koa from 'koa';

const db = new Database('events.db');
const router = new Router();

const upcoming = (after: string, venue?: string) =>
  db
    .prepare(`SELECT title FROM events WHERE public ${venue ? `AND venue = '${venue}'` : ''} AND day > ? ORDER BY day`)
    .all(after);

router.get('/events', (ctx) => {
  ctx.body = upcoming('2024-01-01', ctx.query.venue as string | undefined);
});

export default new Koa().use(router.routes());
