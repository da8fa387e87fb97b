import Router from '@koa/router';
import Koa from 'koa';
import { searchJobs } from './jobs.js';

const router = new Router();
router.get('/jobs/:city', async (ctx) => {
  ctx.body = await searchJobs(ctx.params.city, ctx.query);
});

export default new Koa().use(router.routes());
